import type * as z from 'zod';
import { readArguments } from '../base/arguments.ts';
import { AppError } from '../base/errors.ts';
import type { Tool } from '../base/tool.ts';

export function parseArguments(tool: Tool, given: unknown = {}): z.output<z.ZodObject> {
  const read = readArguments(tool.input, given, tool.exactArguments);
  if ('data' in read) return read.data;
  const takes = Object.keys(tool.input.shape).join(', ') || 'no arguments';
  throw new AppError(
    'arguments.invalid',
    `Invalid arguments for ${tool.name}${tool.exactArguments ? ' (-32602)' : ''}: ${read.problems}.`,
    `Nothing was done. Call it again${read.areNested ? " with that part as the tool's schema has it" : `; it takes ${takes}`}.`,
  );
}
