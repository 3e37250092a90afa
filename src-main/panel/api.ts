import { Hono } from 'hono';
import { opening } from './opening.ts';
import type { Panel } from './panel.ts';
import { brainRoutes } from './routes/brains.ts';
import { brandRoutes } from './routes/brand.ts';
import { clearingRoutes } from './routes/clearing.ts';
import { clientRoutes } from './routes/clients.ts';
import { designRoutes } from './routes/design.ts';
import { diagnosticsRoutes } from './routes/diagnostics.ts';
import { docRoutes } from './routes/docs.ts';
import { entityRoutes } from './routes/entities.ts';
import { jobRoutes } from './routes/jobs.ts';
import { kitRoutes } from './routes/kit.ts';
import { memoryRoutes } from './routes/memory.ts';
import { outboxRoutes } from './routes/outbox.ts';
import { personaRoutes } from './routes/personas.ts';
import { recalledRoutes } from './routes/recalled.ts';
import { repairRoutes } from './routes/repair.ts';
import { rulingRoutes } from './routes/rulings.ts';
import { settingsRoutes } from './routes/settings.ts';
import { sourceRoutes } from './routes/sources.ts';
import { teamRoutes } from './routes/team.ts';
import { teamPageRoutes } from './routes/team-page.ts';
import { todayRoutes } from './routes/today.ts';
import { transferRoutes } from './routes/transfer.ts';
import { windowRoutes } from './routes/window.ts';

export const panelApi = (panel: Panel) =>
  new Hono()
    .get('/opening', async (c) => c.json(await opening(panel)))
    .get('/status', async (c) => c.json(await panel.status()))
    .route('/window', windowRoutes(panel))
    .route('/settings', settingsRoutes(panel))
    .route('/settings', teamRoutes(panel))
    .route('/team', teamPageRoutes(panel))
    .route('/jobs', jobRoutes(panel))
    .route('/brains', brainRoutes(panel))
    .route('/clients', clientRoutes(panel))
    .route('/diagnostics', diagnosticsRoutes(panel))
    .route('/outbox', outboxRoutes(panel))
    .route('/repair', repairRoutes(panel))
    .route('/memory', memoryRoutes(panel))
    .route('/docs', docRoutes(panel))
    .route('/sources', sourceRoutes(panel))
    .route('/today', todayRoutes(panel))
    .route('/entities', entityRoutes(panel))
    .route('/clearing', clearingRoutes(panel))
    .route('/rulings', rulingRoutes(panel))
    .route('/recalled', recalledRoutes(panel))
    .route('/transfer', transferRoutes(panel))
    .route('/brand', brandRoutes(panel))
    .route('/kit', kitRoutes(panel))
    .route('/personas', personaRoutes(panel))
    .route('/design', designRoutes(panel));

/** The routes' types are inferred, because they are the contract from which the window's client is typed. */
export type PanelApi = ReturnType<typeof panelApi>;
