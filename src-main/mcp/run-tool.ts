import type { CallRecord } from '../activity/call-record.ts';
import { estimateTokens } from '../base/budget.ts';
import { AppError, cancelledError } from '../base/errors.ts';
import { type Log, reportError } from '../base/log.ts';
import { type Call, Reply, type Tool, type ToolResult } from '../base/tool.ts';
import { parseArguments } from './arguments.ts';

export const unknownToolError = (name: string): AppError =>
  new AppError(
    'tool.unknown',
    `There is no tool named "${name.slice(0, 80)}" here.`,
    'Check the name against the tool list. FRAME_SURFACES decides which groups of tools are on.',
  );

export function failure(error: AppError, tool?: Tool): ToolResult {
  const content: ToolResult['content'] = [{ type: 'text', text: `${error.code}: ${error.message} ${error.fix}` }];
  // Clients check any structured content against the tool's output schema, even in a failure.
  return tool?.output
    ? { content, isError: true }
    : { content, structuredContent: { error: error.toJSON() }, isError: true };
}

function toResult(value: object): ToolResult {
  if (value instanceof Reply) return value.result;
  return { content: [{ type: 'text', text: JSON.stringify(value) }], structuredContent: { ...value } };
}

/** Runs a tool for any way in. It never throws: a failure is a result. */
export async function runTool(
  tool: Tool,
  input: unknown,
  call: Call,
  { log, record }: { log: Log; record(call: CallRecord): void },
): Promise<ToolResult> {
  const at = new Date().toISOString();
  const start = performance.now();
  let result: ToolResult;
  let outcome: string;
  let memories: string[] = [];
  try {
    result = toResult(await tool.run(parseArguments(tool, input), { ...call, given: input }));
    outcome = result.isError ? 'tool.failed' : 'ok';
    if (!result.isError && result.structuredContent) memories = tool.memoriesShown?.(result.structuredContent) ?? [];
  } catch (thrown) {
    const error = call.signal?.aborted ? cancelledError() : reportError(thrown, log);
    result = failure(error, tool);
    outcome = error.code;
  }
  const characters = result.content.reduce((sum, part) => sum + (part.type === 'text' ? part.text.length : 0), 0);
  const ms = performance.now() - start;
  record({ at, tool: tool.name, client: call.client, ms, outcome, tokens: estimateTokens(characters), memories });
  return result;
}
