import * as z from 'zod';
import type { Effect, Prompt, Tool, Toolset, ViewName } from '../base/tool.ts';

type ObjectSchema = { type: 'object'; properties?: Record<string, object>; required?: string[] };

export type ListedTool = {
  name: string;
  description: string;
  inputSchema: ObjectSchema;
  outputSchema?: ObjectSchema;
  annotations: { readOnlyHint?: boolean; destructiveHint?: boolean; openWorldHint: boolean };
};

/** All that a client learns of a group before its first call. */
export type Listing = {
  instructions: string;
  tools: ListedTool[];
  prompts: Omit<Prompt, 'text'>[];
  /** The names of the tools that are served and not listed. */
  unlisted: string[];
  /** For clients that draw views: the view of each tool that has one, and the tools that only views call. */
  viewOf: Record<string, ViewName>;
  viewTools: ListedTool[];
};

const HINTS: Record<Effect, object> = {
  read: { readOnlyHint: true },
  write: { readOnlyHint: false, destructiveHint: false },
  destroy: { readOnlyHint: false, destructiveHint: true },
};

/** Gemini refuses a whole request over one keyword that it does not know. Each call is still checked against these two. */
function makePortable(node: z.core.JSONSchema.BaseSchema): void {
  if (typeof node.exclusiveMinimum === 'number') node.minimum = node.exclusiveMinimum;
  delete node.exclusiveMinimum;
  delete node.additionalProperties;
}

/** JSON Schema 2020-12, which is MCP's default, without the parts that cost a model tokens and tell it nothing. */
function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): ObjectSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, {
    io,
    override({ jsonSchema: node }) {
      if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
      // Schema checkers warn of `{}`, which means the same.
      if (JSON.stringify(node.additionalProperties) === '{}') node.additionalProperties = true;
      if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
      if (io === 'input') makePortable(node);
    },
  });
  return { ...rest, type: 'object' } as ObjectSchema;
}

type ListingOptions = { outputSchemas?: boolean };

export function describeTool(tool: Tool, { outputSchemas }: ListingOptions = {}): ListedTool {
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: jsonSchema(tool.input, 'input'),
    ...(outputSchemas && tool.output && { outputSchema: jsonSchema(tool.output, 'output') }),
    annotations: { ...HINTS[tool.effect], openWorldHint: tool.openWorld ?? false },
  };
}

export function describeGroup({ instructions, tools, prompts = [] }: Toolset, options?: ListingOptions): Listing {
  const unlisted = tools.filter((tool) => tool.unlisted);
  return {
    instructions,
    tools: tools.filter(({ unlisted }) => !unlisted).map((tool) => describeTool(tool, options)),
    unlisted: unlisted.map(({ name }) => name),
    viewOf: Object.fromEntries(tools.flatMap(({ name, view, unlisted }) => (view && !unlisted ? [[name, view]] : []))),
    viewTools: unlisted.filter(({ view }) => view).map((tool) => describeTool(tool, options)),
    prompts: prompts.map(({ text: _, ...prompt }) => prompt),
  };
}
