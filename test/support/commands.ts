import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { packagePath } from '../../src-main/base/paths.ts';
import { withCalls } from './calls.ts';

/** The built commands get only the `env` given here, so that a test never sees the developer's own settings. */
type Options = { env: Record<string, string>; cwd?: string; command?: string; script?: string; nodeArgs?: string[] };

export const commandPath = (command = 'frame-mcp') => packagePath('dist', 'main', `${command}.cjs`);

const envOf = ({ env }: Options) => ({ FRAME_EMBEDDINGS: 'off', ...env });

export async function stopProcess(child: ChildProcess, signal: NodeJS.Signals = 'SIGTERM') {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, 'exit');
}

/** Starts a built command, which is killed when the test ends. */
export function spawnCommand(args: string[], options: Options) {
  const argv = [...(options.nodeArgs ?? []), options.script ?? commandPath(options.command), ...args];
  const child = spawn(process.execPath, argv, { env: envOf(options), cwd: options.cwd });
  onTestFinished(() => stopProcess(child, 'SIGKILL'));
  return child;
}

/** Runs a built command to its end. */
export async function runCommand(args: string[], options: Options & { input?: string }) {
  const child = spawnCommand(args, options);
  child.stdin.on('error', () => {}).end(options.input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { stdout, stderr, code };
}

/** Starts a command that prints its URL when it is ready, such as `ui` or `serve`. */
export async function startService(args: string[], options: Options) {
  const child = spawnCommand(args, options);
  let stderr = '';
  child.stderr.on('data', (chunk) => {
    stderr += chunk;
  });
  const url = await new Promise<string>((resolve, reject) => {
    createInterface({ input: child.stdout }).once('line', resolve);
    child.once('close', () => reject(new Error(`${args[0]} ended early: ${stderr}`)));
  });
  return { child, url, stderr: () => stderr };
}

/** The SDK's client on a built stdio command. `through` is a program that runs Node, such as one that sets limits. */
export async function connectStdio(
  options: Options & { client?: string; through?: string[]; node?: string; capabilities?: object },
) {
  const [command, ...args] = [
    ...(options.through ?? []),
    options.node ?? process.execPath,
    ...(options.nodeArgs ?? []),
  ];
  const transport = new StdioClientTransport({
    command,
    args: [...args, options.script ?? commandPath(options.command)],
    env: envOf(options),
    cwd: options.cwd,
    stderr: 'pipe',
  });
  let stderr = '';
  transport.stderr?.on('data', (chunk) => {
    stderr += chunk;
  });
  const client = new Client(
    { name: options.client ?? 'test-client', version: '1' },
    { capabilities: options.capabilities },
  );
  onTestFinished(() => client.close());
  await client.connect(transport);
  return { ...withCalls(client), pid: transport.pid as number, stderr: () => stderr };
}
