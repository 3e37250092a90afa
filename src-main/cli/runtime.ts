import type { Environment } from '../base/environment.ts';
import type { Caller, Progress, ToolResult } from '../base/tool.ts';
import type { Host, Origin } from '../host/host.ts';
import type { Library } from '../sources/sync/library.ts';

/** What the entry point hands to each command. `variables` is for settings that only that command has. */
export type Runtime = { environment: Environment; variables: Record<string, string | undefined> };

export const COMMAND_LINE_CLIENT = 'command line';
export const EXIT_FINDINGS = 1;
export const EXIT_COULD_NOT_RUN = 2;

/** Builds a host for one command, and closes it afterwards. */
export async function withHost<Value>(
  { environment }: Runtime,
  use: (host: Host, origin: Origin) => Promise<Value>,
): Promise<Value> {
  const { Host } = await import('../host/host.ts');
  const host = new Host(environment);
  try {
    return await use(host, host.origin(COMMAND_LINE_CLIENT));
  } finally {
    await host.close();
  }
}

/** A command that is about to end leaves embedding to the app or the next client. */
export function importingCaller(host: Host): Caller {
  const caller = host.caller(host.origin('import'));
  return { ...caller, settings: { ...caller.settings, FRAME_EMBEDDINGS: 'off' } };
}

export const withLibrary = <Value>(
  runtime: Runtime,
  use: (library: Library, caller: Caller, host: Host) => Promise<Value>,
): Promise<Value> =>
  withHost(runtime, async (host) => use(await (await host.group('brain')).library(), importingCaller(host), host));

const PROGRESS_EVERY_MS = 1_000;

export function progressOnStderr(verb: string): Progress {
  let shownAt = Date.now();
  return (done, total) => {
    if (!total || Date.now() - shownAt < PROGRESS_EVERY_MS) return;
    shownAt = Date.now();
    console.error(`${verb}: ${Math.min(100, Math.floor((100 * done) / total))}%`);
  };
}

export const textOf = ({ content }: ToolResult): string =>
  content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');

/** Resolves at the first SIGINT or SIGTERM, for commands that keep running. */
export const untilStopped = (): Promise<void> =>
  new Promise((resolve) => {
    process.once('SIGINT', () => resolve()).once('SIGTERM', () => resolve());
  });
