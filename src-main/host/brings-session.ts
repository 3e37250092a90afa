import type { Environment } from '../base/environment.ts';
import { fileLog } from '../base/log.ts';
import type { Tool } from '../base/tool.ts';
import { describeGroup } from '../mcp/listing.ts';
import { runTool } from '../mcp/run-tool.ts';
import { createMcpServer } from '../mcp/server.ts';
import { createGroup } from './groups/design.ts';
import type { Session } from './session.ts';

/** The design tools alone, with no app, database or call log behind them. */
export function openBringsSession({
  home,
  cwd,
  settings,
}: Environment): Session & { close(): Promise<void> | undefined } {
  const log = fileLog(home);
  const { instructions, tools, close } = createGroup({ home, log, listsEveryId: true });
  const listing = describeGroup({ instructions, tools }, { outputSchemas: true });
  const server = createMcpServer({
    name: 'brings-mcp',
    listing,
    callTool(name, input, request) {
      const tool = tools.find((candidate) => candidate.name === name) as Tool;
      return runTool(tool, input, { ...request, cwd, settings }, { log, record() {} });
    },
  });
  return { server, banner: `${listing.tools.length} tools`, close: () => close?.() };
}
