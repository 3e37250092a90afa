import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { commandPath, type McpProcess, overHttp, runCommand, startMcp, startService } from '../support/mcp.ts';

const SETTLE_MS = 90_000;

export type Member = {
  client: McpProcess;
  remember(content: string): Promise<void>;
  /** Kills the server, and starts it again after `down` has settled. */
  outage(down: Promise<unknown>): Promise<void>;
  /** Notes that the server lacks or has twice, once the outbox has had its time. */
  finish(): Promise<{ sent: number; queued: number; amiss: number }>;
};

/** Every item of `brain_list`. */
export async function storedNotes(call: McpProcess['call']): Promise<{ id: string; content: string }[]> {
  const notes = [];
  for (let cursor: string | undefined = ''; cursor !== undefined; ) {
    const page: { memories: { id: string; content: string }[]; next_cursor?: string } = await call('brain_list', {
      limit: 200,
      cursor,
    });
    notes.push(...page.memories);
    cursor = page.next_cursor;
  }
  return notes;
}

/** A client of the same data folder that writes to a team's server. */
export async function startMember(env: Record<string, string>, folder: string): Promise<Member> {
  const serverEnv = {
    HOME: folder,
    FRAME_HOME: join(folder, 'server'),
    FRAME_EMBEDDINGS: 'off',
    FRAME_RATE_LIMIT: '1000000',
  };
  const key = await runCommand(serverEnv, 'keys', 'create', '--company', 'soak', '--scope', 'write');
  let server = await startService(['serve', '--port', '0'], serverEnv);
  const { url } = server;
  const client = await startMcp(commandPath(), { ...env, BRAIN_URL: url, BRAIN_API_KEY: key });
  const sent: string[] = [];
  let queued = 0;

  async function amiss(until = Date.now() + SETTLE_MS): Promise<number> {
    const copies = new Map<string, number>();
    for (const { content } of await storedNotes(overHttp(url, key)))
      copies.set(content, (copies.get(content) ?? 0) + 1);
    const count = sent.filter((content) => copies.get(content) !== 1).length;
    return count > 0 && Date.now() < until ? sleep(1_000).then(() => amiss(until)) : count;
  }
  return {
    client,
    async remember(content) {
      if ((await client.call<{ queued?: true }>('brain_remember', { content })).queued) queued++;
      sent.push(content);
    },
    async outage(down) {
      await server.stop('SIGKILL');
      await down;
      server = await startService(['serve', '--port', new URL(url).port], serverEnv);
    },
    async finish() {
      const report = { sent: sent.length, queued, amiss: await amiss() };
      await Promise.all([client.close(), server.stop()]);
      return report;
    },
  };
}
