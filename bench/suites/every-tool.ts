import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { request } from 'undici';
import { writeDocument } from '../support/design-document.ts';
import { commandPath, overHttp, runCommand, startMcp, startService } from '../support/mcp.ts';
import { median, type Suite, timeEach } from '../support/measure.ts';
import { makeNotes } from '../support/notes.ts';
import { type Call, type Stage, toolInputs } from '../support/tool-inputs.ts';

const USUAL_MEMORIES = 10_000;
const USUAL_NODES = 500;
const SCALES = [1, 10];

/** A way in. `prepare` reaches the same data without being timed. */
type Way = {
  name: string;
  runs: number;
  call(tool: string, input: object): Promise<unknown>;
  prepare: Call;
  tools: string[];
};

const overPanel =
  (url: string): Way['call'] =>
  async (tool, input) => {
    const headers = { 'content-type': 'application/json' };
    const response = await request(`${url}api/diagnostics/try`, {
      method: 'POST',
      headers,
      body: JSON.stringify({ tool, input }),
    });
    const answer = (await response.body.json()) as { failed?: boolean };
    if (answer.failed !== false) throw new Error(`${tool} failed: ${JSON.stringify(answer)}`);
  };

async function medianTime(way: Way, tool: string, stage: Stage): Promise<number> {
  const times: number[] = [];
  // Every command starts cold. The other ways are timed from their second call.
  const warmUps = way.runs > 1 ? 1 : 0;
  for (let run = 0; run < warmUps + way.runs; run++) {
    const input = (await toolInputs[tool]?.(stage)) ?? {};
    times.push(...(await timeEach(1, () => way.call(tool, input), 0)));
  }
  return median(times.slice(warmUps));
}

async function timeAtScale(
  folder: string,
  scale: number,
  record: (tool: string, way: string, ms: number) => void,
): Promise<void> {
  const env = { FRAME_HOME: join(folder, `data-${scale}`), HOME: folder, FRAME_EMBEDDINGS: 'off' };
  const [rows, designPath] = [join(folder, 'notes.jsonl'), join(folder, `design-${scale}.json`)];
  writeFileSync(
    rows,
    makeNotes(USUAL_MEMORIES * scale, 8)
      .map((content) => JSON.stringify({ content }))
      .join('\n'),
  );
  writeDocument(designPath, USUAL_NODES * scale);
  const key = await runCommand(env, 'keys', 'create', '--company', 'bench', '--scope', 'admin');
  await Promise.all([runCommand(env, 'import', rows), runCommand(env, 'import', rows, '--company', 'bench')]);

  const [app, server] = [await startService(['ui'], env), await startService(['serve', '--port', '0'], env)];
  const mcp = await startMcp(commandPath(), env);
  try {
    const tools = (await mcp.request<{ tools: { name: string }[] }>('tools/list')).tools.map(({ name }) => name);
    const served = tools.filter((name) => /^brain_(?!auth|whoami|signout|import)/.test(name));
    const http = overHttp(server.url, key);
    const ways: Way[] = [
      { name: 'MCP', runs: 5, call: mcp.call, prepare: mcp.call, tools },
      { name: 'window', runs: 5, call: overPanel(app.url), prepare: mcp.call, tools },
      {
        name: 'CLI',
        runs: 1,
        call: (tool, input) => runCommand(env, 'call', tool, JSON.stringify(input)),
        prepare: mcp.call,
        tools,
      },
      { name: 'server', runs: 5, call: http, prepare: http, tools: served },
    ];
    for (const way of ways) {
      for (const tool of way.tools)
        record(tool, way.name, await medianTime(way, tool, { scale, folder, designPath, call: way.prepare }));
    }
  } finally {
    await Promise.all([mcp.close(), app.stop(), server.stop()]);
  }
}

const suite: Suite = async ({ folder, report }) => {
  const cells = new Map<string, string[]>();
  for (const scale of SCALES) {
    await timeAtScale(folder, scale, (tool, way, ms) => {
      const row = cells.get(tool) ?? SCALES.map(() => '');
      const at = SCALES.indexOf(scale);
      row[at] += `${row[at] ? ', ' : ''}${way} ${ms.toFixed(ms < 10 ? 1 : 0)}`;
      cells.set(tool, row);
    });
  }
  for (const [tool, [usual, large]] of cells)
    report({ work: tool, ours: `${usual} ms`, beside: `at 10x: ${large} ms` });
};

export default suite;
