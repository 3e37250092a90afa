import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { commandPath, type McpProcess, startMcp, startService } from '../support/mcp.ts';
import { faster, median, ms, residentMb, type Suite } from '../support/measure.ts';
import { PEER_NAME, startPeer } from '../support/peer.ts';

const ROUNDS = 21;
const RELAYED_CALLS = 2_000;

async function timeToToolList(start: () => Promise<McpProcess>): Promise<number> {
  const began = performance.now();
  const server = await start();
  await server.request('tools/list');
  const took = performance.now() - began;
  await server.close();
  return took;
}

async function emptyNode(): Promise<{ ms: number; mb: number }> {
  const began = performance.now();
  const child = spawn(process.execPath, ['-e', "require('fs').writeSync(1, '.'); setTimeout(() => {}, 9000)"], {
    env: {},
  });
  await once(child.stdout, 'data');
  const result = { ms: performance.now() - began, mb: residentMb(child.pid ?? 0) };
  child.kill();
  await once(child, 'exit');
  return result;
}

const suite: Suite = async ({ folder, report }) => {
  const withApp = { FRAME_HOME: join(folder, 'with-app'), FRAME_EMBEDDINGS: 'off' };
  const app = await startService(['ui'], withApp);
  try {
    const times = { peer: [] as number[], relayed: [] as number[], alone: [] as number[], empty: [] as number[] };
    // Taking turns spreads any noise evenly.
    for (let round = 0; round < ROUNDS; round++) {
      times.peer.push(await timeToToolList(() => startPeer(join(folder, 'peer.jsonl'))));
      times.relayed.push(await timeToToolList(() => startMcp(commandPath(), withApp)));
      times.alone.push(await timeToToolList(() => startMcp(commandPath(), { FRAME_HOME: join(folder, 'alone') })));
      times.empty.push((await emptyNode()).ms);
    }
    const peer = { name: PEER_NAME, ms: median(times.peer) };
    report(faster('Spawn to tools/list, app running', median(times.relayed), peer, 4));
    report(faster('Spawn to tools/list, app not running', median(times.alone), peer, 1.5));
    report({ work: 'Spawn of an empty Node, the floor', ours: ms(median(times.empty)) });

    const launcher = await startMcp(commandPath(), withApp);
    const listBytes = Buffer.byteLength(JSON.stringify(await launcher.request('tools/list')));
    report({ work: 'Size of tools/list', ours: `${listBytes} bytes`, target: 'under 38 KB', met: listBytes < 38_000 });
    for (let call = 0; call < RELAYED_CALLS; call++) {
      await (call % 10
        ? launcher.call('brain_recall', { query: 'kiln' })
        : launcher.call('brain_remember', { content: `kiln ${call}` }));
    }
    const [ours, empty] = [residentMb(launcher.pid), (await emptyNode()).mb];
    await launcher.close();
    report({
      work: `Launcher's memory after relaying ${RELAYED_CALLS} calls`,
      ours: `${ours.toFixed(1)} MB`,
      beside: `empty Node ${empty.toFixed(1)} MB`,
      target: 'within 10 MB',
      met: ours - empty <= 10,
    });
  } finally {
    await app.stop();
  }
};

export default suite;
