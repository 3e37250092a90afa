import { closeSync, copyFileSync, fsyncSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { uuid, writeDocument } from '../support/design-document.ts';
import { commandPath, type McpProcess, startMcp } from '../support/mcp.ts';
import { median, ms, type Row, residentMb, type Suite, timeEach } from '../support/measure.ts';

/** The least that a program must do for one edit if it keeps nothing between calls. */
function rewrite(path: string): void {
  writeFileSync(`${path}.new`, `${JSON.stringify(JSON.parse(readFileSync(path, 'utf8')), null, 2)}\n`, { flush: true });
  renameSync(`${path}.new`, path);
}

type Editor = (tool: string, input?: object) => Promise<unknown>;

function editor(server: McpProcess, path: string): Editor {
  let revision = 0;
  return (tool, input) => server.call(`brings_${tool}`, { path, expectedRevision: revision++, ...input });
}

const NUDGE = { nodeIds: [uuid(1)], translateX: 3, translateY: 4 };

function besideFloor(work: string, ours: number, floor: number, factor: number, slack = 0): Row {
  const target = `at most ${factor}x${slack ? ` + ${slack} ms` : ''}`;
  return {
    work,
    ours: ms(ours),
    beside: `floor ${ms(floor)}: ${(ours / floor).toFixed(2)}x`,
    target,
    met: ours <= factor * floor + slack,
  };
}

async function unseenEdit(server: McpProcess, source: string, runs: number): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const path = `${source}.${run}`;
    copyFileSync(source, path);
    const descriptor = openSync(path, 'r+');
    fsyncSync(descriptor);
    closeSync(descriptor);
    times.push(...(await timeEach(1, () => editor(server, path)('transform_nodes', NUDGE), 0)));
    rmSync(path);
  }
  return median(times);
}

async function* editRows(command: string, server: McpProcess, folder: string, size: number): AsyncGenerator<Row> {
  const path = join(folder, `${command}-${size}.json`);
  writeDocument(path, size);
  const large = size > 1000;
  const runs = large ? 5 : 21;
  const floor = median(await timeEach(runs, () => rewrite(path)));
  const label = `${size.toLocaleString('en')} nodes, ${command}`;
  if (large) yield besideFloor(`Edit a file not seen before, ${label}`, await unseenEdit(server, path, 3), floor, 2.4);

  const edit = editor(server, path);
  const medians = [
    await timeEach(runs, (run) => edit('create_rectangle', { parentId: uuid(0), x: run, y: 0 })),
    await timeEach(runs, () => edit('transform_nodes', NUDGE)),
    await timeEach(runs, (run) =>
      edit('move_nodes', { nodeIds: [uuid(1)], parentId: run % 2 ? uuid(0) : null, index: 0 }),
    ),
    await timeEach(runs, () => edit('undo')),
  ].map(median);
  yield besideFloor(
    `Slowest of create, transform, move and undo, ${label}`,
    Math.max(...medians),
    floor,
    large ? 0.4 : 2,
    large ? 0 : 1,
  );
  if (command !== 'brings-mcp' || size < 1000) return;
  for (const [work, tool] of [
    ['List layers', 'brings_list_nodes'],
    ['Render a PNG', 'brings_render'],
  ] as const) {
    yield {
      work: `${work}, ${label}`,
      ours: ms(median(await timeEach(large ? 1 : 5, () => server.call(tool, { path }), large ? 0 : 1))),
    };
  }
}

async function groupingRow(server: McpProcess, path: string): Promise<Row> {
  writeDocument(path, 1000, 250);
  const edit = editor(server, path);
  const nodeIds = Array.from({ length: 200 }, (_, i) => uuid(i + 1));
  const [grouping, ordinary]: [number[], number[]] = [[], []];
  for (let run = 0; run < 21; run++) {
    ordinary.push(...(await timeEach(1, () => edit('transform_nodes', NUDGE), 0)));
    grouping.push(...(await timeEach(1, () => edit('group_nodes', { nodeIds, id: uuid(5000) }), 0)));
    await edit('ungroup_node', { nodeId: uuid(5000) });
  }
  const ratio = median(grouping) / median(ordinary);
  const beside = `one transform ${ms(median(ordinary))}: ${ratio.toFixed(2)}x`;
  return {
    work: 'Group 200 of 1,000 nodes',
    ours: ms(median(grouping)),
    beside,
    target: 'at most 2x',
    met: ratio <= 2,
  };
}

/** A frame that holds 199 nodes, half of them texts: in one call, and in a call for each. */
async function composingRow(server: McpProcess, folder: string, command: string): Promise<Row> {
  const children = Array.from({ length: 199 }, (_, i) =>
    i % 2 ? { type: 'rectangle', width: 200, height: 8 } : { type: 'text', text: `Row ${i} of the list` },
  );
  const [composing, single]: [number[], number[]] = [[], []];
  for (let run = 0; run < 7; run++) {
    const paths = ['composed', 'single'].map((way) => join(folder, `${command}-${way}-${run}.json`));
    for (const path of paths) await server.call('brings_create_document', { path });
    const [whole, edit] = paths.map((path) => editor(server, path)) as [Editor, Editor];
    const oneByOne = async (): Promise<void> => {
      await edit('create_frame', { id: uuid(0), x: 0, y: 0 });
      for (const [i, { type, text, ...size }] of children.entries())
        await edit(`create_${type}`, {
          parentId: uuid(0),
          x: 0,
          y: 24 * i,
          ...size,
          ...(text && { content: text, fitText: true }),
        });
    };
    composing.push(
      ...(await timeEach(1, () => whole('compose', { tree: { type: 'frame', width: 400, gap: 8, children } }), 0)),
    );
    single.push(...(await timeEach(1, oneByOne, 0)));
  }
  const ratio = median(composing) / median(single);
  const beside = `200 single calls ${ms(median(single))}: ${ratio.toFixed(3)}x`;
  return {
    work: `Compose 200 nodes, ${command}`,
    ours: ms(median(composing)),
    beside,
    target: 'under 0.1x',
    met: ratio < 0.1,
  };
}

const suite: Suite = async ({ folder, report }) => {
  for (const [command, sizes] of [
    ['brings-mcp', [100, 1000, 10_000, 50_000]],
    ['frame-mcp', [100, 10_000]],
  ] as const) {
    const server = await startMcp(commandPath(command), { FRAME_HOME: join(folder, 'data'), FRAME_EMBEDDINGS: 'off' });
    try {
      report(await composingRow(server, folder, command));
      for (const size of sizes) {
        for await (const row of editRows(command, server, folder, size)) report(row);
        if (size === 1000) report(await groupingRow(server, join(folder, 'grouping.json')));
      }
      if (process.platform === 'linux')
        report({ work: `Memory afterwards, ${command}`, ours: `${residentMb(server.pid).toFixed(0)} MiB` });
    } finally {
      await server.close();
    }
  }
};

export default suite;
