import { join } from 'node:path';
import { type Lazy, lazy } from '../base/lazy.ts';
import type { Log } from '../base/log.ts';
import type { ActivityStore, Sighting } from './activity-store.ts';
import { Batches } from './batches.ts';
import type { CallLog } from './call-log.ts';
import type { CallRecord } from './call-record.ts';
import { CallRecorder } from './recorder.ts';

const COMPANY = 'local';

/** Calls and clients of every process on this data folder. */
export class Activity {
  readonly path: string;
  readonly #store: Lazy<ActivityStore>;
  readonly #calls: CallRecorder;
  readonly #sightings: Batches<Sighting>;

  constructor(home: string, log: Log) {
    this.path = join(home, 'activity.db');
    this.#store = lazy(async () => (await import('./activity-store.ts')).openActivityStore(this.path));
    this.#calls = new CallRecorder(async () => (await this.#store()).calls, log);
    this.#sightings = new Batches(async (sightings) => {
      for (const sighting of sightings) await (await this.#store()).saw(sighting);
    }, log);
  }

  record(call: CallRecord): void {
    this.#calls.record(COMPANY, call);
  }

  sawClient(client: string, brainUrl: string): void {
    this.#sightings.add({ client, brain_url: brainUrl, at: new Date().toISOString() });
  }

  calls(): Promise<CallLog> {
    return this.#calls.callsOf(COMPANY);
  }

  /** The latest of each client, under whichever of its names. */
  async sightings(): Promise<Sighting[]> {
    await this.#sightings.flush();
    const { displayName } = await import('../clients/known-clients.ts');
    const latest = new Map<string, Sighting>();
    for (const sighting of await (await this.#store()).sightings()) {
      const name = displayName(sighting.client);
      if (!latest.has(name)) latest.set(name, sighting);
    }
    return [...latest.values()];
  }

  async close(): Promise<void> {
    await Promise.all([this.#calls.flush(), this.#sightings.flush()]);
    await (await this.#store.started)?.close();
  }
}
