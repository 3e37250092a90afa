#!/usr/bin/env node
import { readEnvironment } from '../../base/environment.ts';
import { clientFolder } from '../../base/paths.ts';
import { VERSION } from '../../base/version.ts';
import { openBringsSession } from '../../host/brings-session.ts';
import { inProcess } from '../../launcher/own-host.ts';
import { serveStdio } from '../../launcher/stdio.ts';

const USAGE =
  'Usage: brings-mcp\n\nServes the design tools over MCP on standard input and output. An MCP client starts it.';

const [option] = process.argv.slice(2);

if (option === '--version') console.log(VERSION);
else if (option === '--help' || option === '-h') console.log(USAGE);
else {
  const environment = readEnvironment(process.env, process.cwd());
  const session = openBringsSession({ ...environment, cwd: clientFolder(environment.cwd) });
  serveStdio({ name: 'brings-mcp', connect: () => inProcess(session), close: session.close });
}
