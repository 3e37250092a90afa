import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { AppError, messageOf } from '../../base/errors.ts';
import { jsonOf } from '../../base/tool.ts';
import { callThroughApp } from '../../launcher/one-call.ts';
import { COMMAND_LINE_CLIENT, EXIT_FINDINGS, type Runtime, textOf, withHost } from '../runtime.ts';

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new AppError(
      'arguments.invalid',
      `The arguments are not JSON: ${messageOf(error)}.`,
      `Quote them as one word, as in '{"query":"lease"}', or pass - and send them on standard input.`,
    );
  }
}

export function addCallCommand(program: Command, runtime: Runtime): void {
  program
    .command('call')
    .description('run any tool and print its result as JSON')
    .argument('<tool>', 'a tool name, such as brain_recall')
    .argument('[json]', 'its arguments as a JSON object, or - to read them from standard input', '{}')
    .action(async (tool: string, json: string) => {
      const input = parseJson(json === '-' ? await text(process.stdin) : json);
      const result =
        (await callThroughApp(runtime.environment, COMMAND_LINE_CLIENT, tool, input)) ??
        (await withHost(runtime, (host, origin) => host.run(tool, input, origin)));
      console.log(JSON.stringify(jsonOf(result) ?? { error: { message: textOf(result) } }, null, 2));
      if (result.isError) process.exitCode = EXIT_FINDINGS;
    });
}
