import { Hono } from 'hono';
import type { Clients } from '../clients/clients.ts';
import type { Host } from '../host/host.ts';
import type { Brains } from './brains.ts';
import type { Jobs } from './jobs.ts';
import { opening } from './opening.ts';
import { brainRoutes } from './routes/brains.ts';
import { brandRoutes } from './routes/brand.ts';
import { clientRoutes } from './routes/clients.ts';
import { designRoutes } from './routes/design.ts';
import { diagnosticsRoutes } from './routes/diagnostics.ts';
import { jobRoutes } from './routes/jobs.ts';
import { memoryRoutes } from './routes/memory.ts';
import { personaRoutes } from './routes/personas.ts';
import { recalledRoutes } from './routes/recalled.ts';
import { repairRoutes } from './routes/repair.ts';
import { settingsRoutes } from './routes/settings.ts';
import { teamRoutes } from './routes/team.ts';
import { transferRoutes } from './routes/transfer.ts';
import { windowRoutes } from './routes/window.ts';
import type { Shell } from './shell.ts';
import type { Status } from './status.ts';
import type { WindowState } from './window-state.ts';

/** What the routes work with. */
export type Panel = {
  host: Host;
  shell: Shell;
  clients: Clients;
  brains: Brains;
  jobs: Jobs;
  kept: WindowState;
  /** Never rejects: a failure is one of its problems. */
  status(): Promise<Status>;
};

export const panelApi = (panel: Panel) =>
  new Hono()
    .get('/opening', async (c) => c.json(await opening(panel)))
    .get('/status', async (c) => c.json(await panel.status()))
    .route('/window', windowRoutes(panel))
    .route('/settings', settingsRoutes(panel))
    .route('/settings', teamRoutes(panel))
    .route('/jobs', jobRoutes(panel))
    .route('/brains', brainRoutes(panel))
    .route('/clients', clientRoutes(panel))
    .route('/diagnostics', diagnosticsRoutes(panel))
    .route('/repair', repairRoutes(panel))
    .route('/memory', memoryRoutes(panel))
    .route('/recalled', recalledRoutes(panel))
    .route('/transfer', transferRoutes(panel))
    .route('/brand', brandRoutes(panel))
    .route('/personas', personaRoutes(panel))
    .route('/design', designRoutes(panel));

/** The routes' types are inferred, because they are the contract from which the window's client is typed. */
export type PanelApi = ReturnType<typeof panelApi>;
