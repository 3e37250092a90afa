import type { Clients } from '../clients/clients.ts';
import type { Host } from '../host/host.ts';
import type { Status } from './app-state.ts';
import type { Brains } from './brains.ts';
import type { Due } from './due.ts';
import type { Jobs } from './jobs.ts';
import type { Shell } from './shell.ts';
import type { WindowState } from './window-state.ts';

/** What the routes work with. */
export type Panel = {
  host: Host;
  shell: Shell;
  clients: Clients;
  brains: Brains;
  due: Due;
  jobs: Jobs;
  kept: WindowState;
  /** Never rejects: a failure is one of its problems. */
  status(): Promise<Status>;
};
