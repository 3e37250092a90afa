import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { request as httpRequest } from 'undici';
import { forEachLine } from '../../src-main/base/lines.ts';
import { packagePath } from '../../src-main/base/paths.ts';
import { partsFolder } from '../../test/support/parts.ts';

export const commandPath = (command = 'frame-mcp'): string => packagePath('dist', 'main', `${command}.cjs`);

export const modelDir = process.env.FRAME_MODEL_DIR ?? join(partsFolder, 'models');

export type McpProcess = {
  pid: number;
  request<Result = unknown>(method: string, params?: object): Promise<Result>;
  /** The structured result. Throws if the call failed, so that a failure is never timed as a success. */
  call<Result = unknown>(name: string, input?: object): Promise<Result>;
  close(): Promise<void>;
};

type Answer = { id: number; result?: { isError?: boolean }; error?: unknown };

/** A bare MCP client on a Node script, so that timings hold as little of a client's own work as they can. */
export async function startMcp(
  script: string,
  env: Record<string, string>,
  node = process.execPath,
): Promise<McpProcess> {
  const child = spawn(node, [script], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const waiting = new Map<number, (answer: Answer) => void>();
  let lastId = 0;
  forEachLine(child.stdout, (line) => {
    const answer = JSON.parse(line) as Answer;
    waiting.get(answer.id)?.(answer);
    waiting.delete(answer.id);
  });
  exited.then(() => {
    for (const [id, settle] of waiting) settle({ id, error: 'the server exited' });
  });
  const send = (message: object): unknown => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

  async function request<Result>(method: string, params?: object): Promise<Result> {
    const id = ++lastId;
    const answered = new Promise<Answer>((resolve) => waiting.set(id, resolve));
    send({ id, method, params });
    const { result, error } = await answered;
    if (error || result?.isError) throw new Error(`${method}: ${JSON.stringify(error ?? result).slice(0, 500)}`);
    return result as Result;
  }

  await request('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'bench', version: '1' },
  });
  send({ method: 'notifications/initialized' });
  return {
    pid: child.pid ?? 0,
    request,
    call: async <Result>(name: string, input = {}) =>
      (await request<{ structuredContent: Result }>('tools/call', { name, arguments: input })).structuredContent,
    async close() {
      child.stdin.end();
      child.kill();
      await exited;
    },
  };
}

/** Starts `frame-mcp ui` or `serve`, and waits for the URL that it prints. */
export async function startService(
  args: string[],
  env: Record<string, string>,
): Promise<{ url: string; pid: number; stop(signal?: NodeJS.Signals): Promise<void> }> {
  const child = spawn(process.execPath, [commandPath(), ...args], { env, stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const url = await new Promise<string>((resolve, reject) => {
    forEachLine(child.stdout, resolve);
    exited.then(() => reject(new Error(`frame-mcp ${args[0]} ended early.`)));
  });
  return {
    url,
    pid: child.pid ?? 0,
    async stop(signal) {
      child.kill(signal);
      await exited;
    },
  };
}

/** Runs `frame-mcp` to its end, and returns what it printed. Throws unless it exits 0. */
export const runCommand = async (env: Record<string, string>, ...args: string[]): Promise<string> =>
  (await promisify(execFile)(process.execPath, [commandPath(), ...args], { env, maxBuffer: 2 ** 26 })).stdout.trim();

/** Calls a shared server's tools directly, without the bridge. */
export function overHttp(url: string, key: string): McpProcess['call'] {
  const accept = 'application/json, text/event-stream';
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json', accept };
  return async <Result>(name: string, input = {}) => {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } });
    const response = await httpRequest(`${url}/mcp`, { method: 'POST', headers, body });
    const answer = (await response.body.json()) as { result?: { isError?: boolean; structuredContent: Result } };
    if (!answer.result || answer.result.isError) throw new Error(`${name} failed: ${JSON.stringify(answer)}`);
    return answer.result.structuredContent;
  };
}
