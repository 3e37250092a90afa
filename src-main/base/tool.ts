import type * as z from 'zod';
import { parseJson } from './json.ts';
import type { Settings } from './settings.ts';

/** Who is calling: an MCP client, the command line or the window. */
export type Caller = { client: string; cwd: string; settings: Settings };

export type Progress = (done: number, total?: number, message?: string) => void;

/** `key` is a UUID that stays the same at each try to send one note. `writtenAt`, in ms, is set if the note has waited. */
export type Delivery = { key: string; writtenAt?: number };

export type Call = Caller & {
  signal?: AbortSignal;
  progress?: Progress;
  /** The arguments as the caller gave them, for sending the call on to a server. */
  given?: unknown;
  delivery?: Delivery;
};

/** The worst that any arguments can do. `destroy` removes or overwrites something that cannot be had back. */
export type Effect = 'read' | 'write' | 'destroy';

/** The pages in src-renderer/views/, which some clients draw in the chat. */
export const VIEW_NAMES = ['document', 'design', 'answer'] as const;
export type ViewName = (typeof VIEW_NAMES)[number];

export type Content = { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };

export type ToolResult = { content: Content[]; structuredContent?: Record<string, unknown>; isError?: boolean };

/** For a tool that shapes its own result: a picture, a failure envelope, a remote server's answer. */
export class Reply<Value = Record<string, unknown>> {
  /** Never set. It tells a typed call what the result's JSON holds. */
  declare readonly value?: Value;

  constructor(readonly result: ToolResult) {}
}

/** A result with PNGs. It has no `structuredContent`, because some clients would give the model that and drop the images. */
export function imageReply<Value extends object>(result: Value, pngs: Uint8Array[]): Reply<Value> {
  const images = pngs.map(
    (png): Content => ({ type: 'image', data: Buffer.from(png).toString('base64'), mimeType: 'image/png' }),
  );
  return new Reply({ content: [{ type: 'text', text: JSON.stringify(result) }, ...images] });
}

/** The JSON of a result, with or without images. Undefined if it is plain text, as a remote server's may be. */
export const jsonOf = ({ structuredContent, content: [first] }: ToolResult): unknown =>
  structuredContent ?? (first?.type === 'text' ? parseJson(first.text) : undefined);

export type Tool<
  Needs = unknown,
  Input extends z.ZodObject = z.ZodObject,
  Result extends object = object,
  Name extends string = string,
> = {
  name: Name;
  /** Tells a model when to reach for the tool. */
  description: string;
  effect: Effect;
  /** True if any arguments make it talk to, or publish to, anyone beyond this machine and the team's own server. */
  openWorld?: boolean;
  /** For the window and the app's own parts: served like any other, also by a team's server, but not offered to models. */
  unlisted?: boolean;
  /** The view that shows its result or, if the tool is `unlisted`, the view that calls it. */
  view?: ViewName;
  input: Input;
  /** True where another program's behaviour fixes the arguments: nothing is repaired, and refusals cite -32602. */
  exactArguments?: boolean;
  output?: z.ZodType;
  run(input: z.output<Input>, context: Call & Needs): Result | Promise<Result>;
  /** What a result shows, for the call log: the ids of memories, and the refs of brain/tools/shown.ts. */
  memoriesShown?(result: NoInfer<Result>): string[];
};

/** `const defineTool = toolsNeeding<{ personas: Personas }>()` types a domain's tools by what they need. */
export function toolsNeeding<Needs>() {
  return <Input extends z.ZodObject, Result extends object, Name extends string>(
    tool: Tool<Needs, Input, Result, Name>,
  ): Tool<Needs, Input, Result, Name> => ({ ...tool, input: tool.input.strict() as unknown as Input });
}

/** Gives a domain's tools what they need, call by call. */
export function provide<Needs>(tools: Tool<Needs>[], needsOf: (call: Call) => Needs | Promise<Needs>): Tool[] {
  return tools.map((tool) => ({
    ...tool,
    run: async (input, call) => tool.run(input, { ...call, ...(await needsOf(call)) }),
  }));
}

export type Prompt = {
  name: string;
  description: string;
  arguments: { name: string; description: string; required: boolean }[];
  text(input: Record<string, string>, call: Call): string | Promise<string>;
};

export type Toolset = {
  /** Tells a model when these tools help. */
  instructions: string;
  tools: Tool[];
  prompts?: Prompt[];
};

/** A line of `frame-mcp doctor` and of the diagnostics page. */
export type Check = { name: string; status: 'ok' | 'warn' | 'fail'; detail: string; fix?: string };
