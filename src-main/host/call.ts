import type * as z from 'zod';
import { AppError, type ErrorReport } from '../base/errors.ts';
import type { Reply, ToolResult } from '../base/tool.ts';
import type { brainTools } from '../brain/tools.ts';
import type { setupTools } from '../brand/kit/setup-tool.ts';
import type { brandTools } from '../brand/tools.ts';
import type { designTools } from '../design/tools.ts';
import type { personaTools } from '../personas/tools.ts';
import type { signInTools } from '../remote/tools.ts';
import type { importTools } from '../sources/tools.ts';

type AnyTool = (
  | typeof brainTools
  | typeof importTools
  | typeof signInTools
  | typeof brandTools
  | typeof setupTools
  | typeof personaTools
  | typeof designTools
)[number];
type Named<Name> = Extract<AnyTool, { name: Name }>;
type Unwrapped<Result> = Result extends Reply<infer Value> ? Value : Result;

export type ToolName = AnyTool['name'];
export type InputOf<Name extends ToolName> = z.input<Named<Name>['input']>;
export type ResultOf<Name extends ToolName> = Unwrapped<Awaited<ReturnType<Named<Name>['run']>>>;

/** Runs a tool, whose name gives the types of its input and result. A failure is thrown as an `AppError`. */
export type CallTool = <Name extends ToolName>(name: Name, input: InputOf<Name>) => Promise<ResultOf<Name>>;

/** `run` is any way to reach a tool: a host, or an MCP client. */
export const typedCall =
  (run: (name: string, input: unknown) => Promise<ToolResult>): CallTool =>
  async (name, input) => {
    const { isError, structuredContent, content } = await run(name, input);
    const text = content.find((part) => part.type === 'text')?.text ?? '';
    // A reply with a picture has its JSON only as text.
    if (!isError) return structuredContent ?? JSON.parse(text);
    const { code = 'tool.failed', message = text, fix = '' } = (structuredContent?.error ?? {}) as Partial<ErrorReport>;
    throw new AppError(code, message, fix);
  };
