import { expectedError } from '../base/errors.ts';
import { type Backend, Relay } from './relay.ts';

export type StdioService = { name: string; connect(): Promise<Backend>; close(): Promise<void> | undefined };

// A client that has closed our input is not waiting for a slow call.
const DRAIN_LIMIT_MS = 60_000;
const CLOSE_LIMIT_MS = 1_500;

/** Serves MCP on this process's stdin and stdout, and ends the process when the client goes. */
export async function serveStdio({ name, connect, close }: StdioService): Promise<void> {
  // In a console with no title, which a client's may be, some versions of Node abort when anything reads the title.
  if (process.platform === 'win32') process.title = name;
  const { stdin, stdout } = process;
  const write = stdout.write.bind(stdout);
  // Whatever a library prints goes to stderr: stdout carries only the protocol.
  stdout.write = (...text: unknown[]) => process.stderr.write(...(text as [string]));

  let stopping = false;
  const stop = async (): Promise<void> => {
    if (stopping) return;
    stopping = true;
    await Promise.race([close(), new Promise((resolve) => setTimeout(resolve, CLOSE_LIMIT_MS))]).catch(() => {});
    write('', () => process.exit(0));
  };
  const onFailure = (thrown: unknown): void => {
    const error = expectedError(thrown);
    console.error(`[${name}]`, error ? `${error.message} ${error.fix}` : thrown);
    process.exit(1);
  };

  try {
    const first = await connect();
    const relay = new Relay({ input: stdin, write, connect, onFailure }, first);
    process.on('SIGINT', stop).on('SIGTERM', stop);
    stdout.on('error', stop);
    stdin.on('end', () => setTimeout(stop, DRAIN_LIMIT_MS));
    process.stderr.on('error', () => {}).write(`[${name}] ${first.banner}\n`);
    await relay.drained;
    await stop();
  } catch (error) {
    onFailure(error);
  }
}
