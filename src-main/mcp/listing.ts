import * as z from 'zod';
import type { Effect, Prompt, Tool, Toolset } from '../base/tool.ts';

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
};

const HINTS: Record<Effect, object> = {
  read: { readOnlyHint: true },
  write: { readOnlyHint: false, destructiveHint: false },
  destroy: { readOnlyHint: false, destructiveHint: true },
};

/** JSON Schema 2020-12, which is MCP's default, without the parts that cost a model tokens and tell it nothing. */
function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): ObjectSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, {
    io,
    override({ jsonSchema: node }) {
      if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
      // Schema checkers warn of `{}`, which means the same.
      if (JSON.stringify(node.additionalProperties) === '{}') node.additionalProperties = true;
      if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
    },
  });
  return { ...rest, type: 'object' } as ObjectSchema;
}

export function describeTool(tool: Tool, { outputSchemas = false } = {}): ListedTool {
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: jsonSchema(tool.input, 'input'),
    ...(outputSchemas && tool.output && { outputSchema: jsonSchema(tool.output, 'output') }),
    annotations: { ...HINTS[tool.effect], openWorldHint: tool.openWorld ?? false },
  };
}

export function describeGroup({ instructions, tools, prompts = [] }: Toolset): Listing {
  return {
    instructions,
    tools: tools.filter(({ unlisted }) => !unlisted).map((tool) => describeTool(tool)),
    unlisted: tools.filter(({ unlisted }) => unlisted).map(({ name }) => name),
    prompts: prompts.map(({ text: _, ...prompt }) => prompt),
  };
}
