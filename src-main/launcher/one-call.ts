import type { Environment } from '../base/environment.ts';
import { AppError } from '../base/errors.ts';
import { parseJson } from '../base/json.ts';
import { forEachLine } from '../base/lines.ts';
import { GROUP_NAMES } from '../base/settings.ts';
import type { ToolResult } from '../base/tool.ts';
import { VERSION } from '../base/version.ts';
import { connectToApp } from './app-connection.ts';
import { APP_STOPPED } from './relay.ts';

type Answer = { id?: number; result?: ToolResult; error?: { message: string } };

/** Runs one tool in the app, where its database, model and workers are already loaded. Undefined if there is no app. */
export async function callThroughApp(
  environment: Environment,
  client: string,
  tool: string,
  input: unknown,
): Promise<ToolResult | undefined> {
  const settings = { ...environment.settings, FRAME_SURFACES: GROUP_NAMES.join(',') };
  const stream = (await connectToApp({ ...environment, settings }))?.stream;
  if (!stream) return undefined;
  const send = (id: number, method: string, params: object): unknown =>
    stream.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);

  return new Promise<ToolResult>((resolve, reject) => {
    stream.on('close', () => reject(new AppError(APP_STOPPED.code, APP_STOPPED.message, APP_STOPPED.fix)));
    forEachLine(stream, (line) => {
      const { id, result, error } = (parseJson(line) ?? {}) as Answer;
      if (error) reject(new AppError('arguments.invalid', error.message, 'Pass the arguments as one JSON object.'));
      else if (id === 1) send(2, 'tools/call', { name: tool, arguments: input });
      else if (id === 2 && result) resolve(result);
    });
    send(1, 'initialize', {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: client, version: VERSION },
    });
  }).finally(() => stream.destroy());
}
