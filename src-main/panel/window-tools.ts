import { AppError, type ErrorReport } from '../base/errors.ts';
import type { Call, Caller, ToolResult } from '../base/tool.ts';
import { surfaceOf } from '../host/catalog.ts';
import type { Host, Origin } from '../host/host.ts';
import { runTool, unknownToolError } from '../host/run-tool.ts';

/** The window's name in the call log and on the memories that it stores. */
export const WINDOW_CLIENT = 'Frame Companion';

export const windowCaller = (host: Host): Caller => host.caller(host.origin(WINDOW_CLIENT));

function resultOf<Result>({ isError, structuredContent, content }: ToolResult): Result {
  if (!isError) return structuredContent as Result;
  const text = content.find((part) => part.type === 'text')?.text ?? '';
  const { code = 'tool.failed', message = text, fix = '' } = (structuredContent?.error ?? {}) as Partial<ErrorReport>;
  throw new AppError(code, message, fix);
}

/** Runs a tool because the user asked, exactly as a client's call is run. */
export async function act<Result>(
  host: Host,
  name: string,
  input: object,
  origin: Origin,
  extras?: Pick<Call, 'signal'>,
): Promise<Result> {
  return resultOf(await host.call(name, input, origin, extras));
}

/** Runs a tool to draw a page. It stays out of the call log, which would otherwise hold little else. */
export async function look<Result>(host: Host, name: string, input: object, origin: Origin): Promise<Result> {
  const surface = surfaceOf('tools', name);
  const tool = surface && (await host.surface(surface)).tools.find((candidate) => candidate.name === name);
  if (!tool) throw unknownToolError(name);
  return resultOf(await runTool(tool, input, host.caller(origin), { log: host.log, record() {} }));
}
