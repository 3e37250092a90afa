import { homedir, release } from 'node:os';
import { Hono } from 'hono';
import * as z from 'zod';
import { type CallLog, placeOf } from '../../activity/call-log.ts';
import type { CallRecord } from '../../activity/call-record.ts';
import { estimateTokens } from '../../base/budget.ts';
import { enabledGroups, GROUP_NAMES } from '../../base/settings.ts';
import type { Check } from '../../base/tool.ts';
import { shownBy } from '../../brain/tools/shown.ts';
import { displayName } from '../../clients/known-clients.ts';
import { runChecks } from '../../host/checks.ts';
import { clientChecks } from '../../host/clients.ts';
import type { Host } from '../../host/host.ts';
import { catalog } from '../../mcp/catalog.ts';
import { signInTools } from '../../remote/tools.ts';
import { bucketsOf } from '../call-chart.ts';
import type { Panel } from '../panel.ts';
import { json } from '../validate.ts';
import { WINDOW_CLIENT, windowCaller } from '../window-caller.ts';

const WEEK_MS = 7 * 86_400_000;
const WATCHED_CALLS = 500;
const CALLS_PER_PAGE = 200;
const REPORTED_CALLS = 30;

/** A report goes to other people, so it names no user folder, e-mail address or part of a URL that can hold a secret. */
const withoutPrivateParts = (text: string): string =>
  text
    .replaceAll(homedir(), '~')
    .replace(/(https?:\/\/)(?:[^\s/]*@)?([^\s?#]*)\S*/g, '$1$2')
    .replace(/[\w.+-]+@(?=[\w-]+\.[a-z])/gi, '…@');

const callSearch = z.object({
  text: z.string().trim().max(200),
  failed: z.boolean(),
  cursor: z.string().optional(),
});

/** The tools for signing in store nothing, and succeed even when they report that the server is down. */
const usesBrain = (tool: string): boolean =>
  catalog().brain.tools.some(({ name }) => name === tool) && !signInTools.some(({ name }) => name === tool);

const named = <Call extends CallRecord>(call: Call) => ({
  ...call,
  ...shownBy(call.memories),
  client: displayName(call.client),
  changesBrain: catalog().brain.tools.some(({ name, annotations }) => name === call.tool && !annotations.readOnlyHint),
  usesBrain: usesBrain(call.tool),
  inWindow: call.client === WINDOW_CLIENT,
});

/** The latest calls, by which pages follow what clients do. It is no count of anything. */
export async function recentCalls(host: Host) {
  return (await (await host.activity.calls()).recent(WATCHED_CALLS)).map(named);
}

async function searchCalls(log: CallLog, { text, failed, cursor }: z.output<typeof callSearch>) {
  const isMeant = (client: string): boolean => displayName(client).toLowerCase().includes(text.toLowerCase());
  const filter = { text, failed, orClients: text ? (await log.clients()).filter(isMeant) : [] };
  const found = await log.recent(CALLS_PER_PAGE + 1, { ...filter, before: placeOf(cursor) });
  const last = found.length > CALLS_PER_PAGE ? found[CALLS_PER_PAGE - 1] : undefined;
  return {
    calls: found.slice(0, CALLS_PER_PAGE).map(named),
    total: cursor ? undefined : await log.count(filter),
    next_cursor: last && `${last.at} ${last.seq}`,
  };
}

export function diagnosticsRoutes({ host, clients }: Panel) {
  const origin = host.origin(WINDOW_CLIENT);
  const checks = async (): Promise<Check[]> =>
    (await Promise.all([runChecks(host, origin), clientChecks(clients)])).flat();
  // A call log that cannot be read is a problem of its own, and must not hide the tools or the report.
  const fromCallLog = <Row>(read: (log: CallLog) => Promise<Row[]>): Promise<Row[]> =>
    host.activity
      .calls()
      .then(read)
      .catch(() => []);

  return new Hono()
    .get('/checks', async (c) => c.json(await checks()))
    .get('/tools', async (c) => {
      const stats = await fromCallLog((log) => log.stats(new Date(Date.now() - WEEK_MS)));
      const enabled = enabledGroups(windowCaller(host).settings);
      const groups = GROUP_NAMES.map((name) => ({
        name,
        enabled: enabled.includes(name),
        tools: catalog()[name].tools.map((tool) => ({
          ...tool,
          usesBrain: usesBrain(tool.name),
          listingTokens: estimateTokens(JSON.stringify(tool).length),
          stats: stats.find((row) => row.tool === tool.name),
        })),
      }));
      return c.json({ groups, fixedByEnvironment: origin.settings.FRAME_SURFACES !== undefined });
    })
    .post('/groups', json(z.object({ enabled: z.array(z.enum(GROUP_NAMES)).min(1) })), async (c) => {
      const { enabled } = c.req.valid('json');
      const all = GROUP_NAMES.every((name) => enabled.includes(name));
      await host.savedSettings.update({ FRAME_SURFACES: all ? '' : enabled.join(',') });
      return c.json({});
    })
    .get('/calls', async (c) => c.json(await recentCalls(host)))
    .post('/call-search', json(callSearch), async (c) =>
      c.json(await searchCalls(await host.activity.calls(), c.req.valid('json'))),
    )
    .get('/call-chart', async (c) => c.json(bucketsOf(await (await host.activity.calls()).byMinute(), Date.now())))
    .post('/try', json(z.object({ tool: z.string(), input: z.record(z.string(), z.unknown()) })), async (c) => {
      const { tool, input } = c.req.valid('json');
      const start = performance.now();
      const { content, isError } = await host.run(tool, input, origin);
      return c.json({ content, failed: isError === true, ms: performance.now() - start });
    })
    .get('/report', async (c) => {
      const calls = await fromCallLog((log) => log.recent(REPORTED_CALLS));
      const lines = [
        `Frame Companion on ${process.platform} ${release()} ${process.arch}, Electron ${process.versions.electron ?? 'not in use'}`,
        '',
        ...(await checks()).map(({ status, name, detail }) => `${status.padEnd(4)}  ${name}: ${detail}`),
        '',
        `The latest calls, ${REPORTED_CALLS} at most:`,
        ...calls.map(
          ({ at, tool, client, ms, outcome }) => `${at}  ${tool}  ${client}  ${ms.toFixed(1)} ms  ${outcome}`,
        ),
      ];
      return c.json({ text: withoutPrivateParts(lines.join('\n')) });
    });
}
