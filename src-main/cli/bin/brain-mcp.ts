#!/usr/bin/env node
import { duplexPair } from 'node:stream';
import { readEnvironment } from '../../base/environment.ts';
import { AppError } from '../../base/errors.ts';
import { shown } from '../../base/http/address.ts';
import { forEachLine } from '../../base/lines.ts';
import { createNetwork } from '../../base/network.ts';
import { VERSION } from '../../base/version.ts';
import { Bridge } from '../../bridge/bridge.ts';
import { readBridgeSettings } from '../../bridge/bridge-settings.ts';
import type { Backend } from '../../launcher/relay.ts';
import { serveStdio } from '../../launcher/stdio.ts';

const USAGE = `Usage: brain-mcp [--exit-on-disconnect]

Serves a remote brain's MCP endpoint on stdio.

  BRAIN_API_KEY         the key; required
  BRAIN_MCP_URL         the whole endpoint, or else:
  BRAIN_COMPANY_ID      the company, and
  BRAIN_BASE_URL        the server
  BRAIN_TIMEOUT_MS      how long a call may stay silent
  BRAIN_ALLOW_HTTP      1 lets the key travel over plain HTTP
  --exit-on-disconnect  exit 1 when the server goes away, instead of waiting for it`;

// Long enough for the answers to piped requests, and short enough for a host that is quitting.
const LAST_ANSWERS_MS = 2_000;

const args = process.argv.slice(2);
let bridge: Bridge | undefined;

const exitNow = (): never => process.exit(0);

function exitDisconnected({ message }: AppError): void {
  console.error(`[brain-mcp] ${message}`);
  // The failed call's answer is still on its way to stdout.
  setImmediate(() => process.stdout.end(() => process.exit(1)));
}

async function connect(): Promise<Backend> {
  const unknown = args.find((arg) => arg !== '--exit-on-disconnect');
  if (unknown) throw new AppError('arguments.invalid', 'It takes only --exit-on-disconnect.', 'Run brain-mcp --help.');
  const environment = readEnvironment(process.env, process.cwd());
  const settings = readBridgeSettings(process.env, environment.settings);
  const [near, far] = duplexPair();
  bridge = new Bridge({
    settings,
    send: createNetwork(environment.network).send,
    toHost: (message) => far.write(`${JSON.stringify(message)}\n`),
    onDisconnect: args.includes('--exit-on-disconnect') ? exitDisconnected : undefined,
  });
  console.error(`[brain-mcp] connecting to ${shown(settings.url)}`);
  process.on('SIGINT', exitNow).on('SIGTERM', exitNow);
  await bridge.connect();
  process.off('SIGINT', exitNow).off('SIGTERM', exitNow);
  forEachLine(far, (line) => bridge?.receive(JSON.parse(line)));
  process.stdin.on('end', () => setTimeout(() => bridge?.abandonCalls(), LAST_ANSWERS_MS));
  return { stream: near, banner: 'connected; ready' };
}

if (args.includes('--help') || args.includes('-h')) console.log(USAGE);
else if (args.includes('--version')) console.log(VERSION);
else serveStdio({ name: 'brain-mcp', connect, close: () => bridge?.close() });
