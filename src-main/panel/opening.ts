import type { Panel } from './panel.ts';
import { healthOf } from './routes/brains.ts';
import { clientList } from './routes/clients.ts';
import { recentCalls } from './routes/diagnostics.ts';
import { briefingOf } from './routes/today.ts';
import { windowInfo } from './routes/window.ts';

/** All that the sidebar and Home show, in one reply that the page asks for while its script is still loading. */
export async function opening(panel: Panel) {
  const [status, clients, calls] = await Promise.all([panel.status(), clientList(panel), recentCalls(panel.host)]);
  // The first paint never waits for a server.
  const [health, briefing] = status.brains[0]?.access
    ? []
    : await Promise.all([healthOf(panel, ''), briefingOf(panel, '')]);
  return { window: windowInfo(panel), status, clients, calls, health, briefing };
}
