import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { networkInterfaces } from 'node:os';
import { promisify } from 'node:util';
import type { FindProxy } from '../environment.ts';
import { packagePath } from '../paths.ts';
import { fixedRoute, gnomeSettings, macSettings, type ProxySettings, windowsSettings } from './proxy-settings.ts';

type Source = { program: string; args: string[]; parse(text: string): ProxySettings };

const SOURCES: Partial<Record<NodeJS.Platform, Source>> = {
  darwin: { program: '/usr/sbin/scutil', args: ['--proxy'], parse: macSettings },
  linux: { program: '/usr/bin/gsettings', args: ['list-recursively', 'org.gnome.system.proxy'], parse: gnomeSettings },
  win32: {
    program: 'reg.exe',
    args: ['query', 'HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Internet Settings'],
    parse: windowsSettings,
  },
};

const LIMIT_MS = 5_000;
/** A client stays open while a laptop moves between networks. */
const KEPT_MS = 60_000;

async function readSettings(): Promise<ProxySettings> {
  const source = SOURCES[process.platform];
  if (!source) return { exceptions: [] };
  // Windows looks for a program in the working folder first, and the client's may hold anyone's files.
  const options = { cwd: packagePath(), timeout: LIMIT_MS, windowsHide: true };
  const { stdout } = await promisify(execFile)(source.program, source.args, options).catch(() => ({ stdout: '' }));
  return source.parse(stdout);
}

/** The library's own would connect to a public server to find it. */
const myIpAddress = (): string =>
  Object.values(networkInterfaces())
    .flat()
    .find((face) => face?.family === 'IPv4' && !face.internal)?.address ?? '127.0.0.1';

/** The engine never frees a script, so each text is compiled once. */
const compiled = new Map<string, FindProxy>();

/** The script comes from the network, so it runs in an engine of its own, which reaches nothing of ours. */
async function loadScript(address: string): Promise<FindProxy> {
  const text = address.startsWith('file:')
    ? await readFile(new URL(address), 'utf8')
    : await (await fetch(address, { signal: AbortSignal.timeout(LIMIT_MS) })).text();
  const { getQuickJS } = await import('@tootallnate/quickjs-emscripten');
  const { createPacResolver } = await import('pac-resolver');
  const script = compiled.get(text) ?? createPacResolver(await getQuickJS(), text, { sandbox: { myIpAddress } });
  compiled.set(text, script);
  return script;
}

async function currentRoutes(): Promise<FindProxy> {
  const settings = await readSettings();
  // As in a browser, a script that is out of reach or fails leaves the fixed settings.
  const script = settings.script ? await loadScript(settings.script).catch(() => undefined) : undefined;
  return async (url) => (await script?.(url).catch(() => undefined)) ?? fixedRoute(settings, url);
}

/** The system's proxy, for a process that has no Electron to ask. */
export function systemProxy(): FindProxy {
  let kept: { routes: Promise<FindProxy>; at: number } | undefined;
  return async (url) => {
    if (!kept || Date.now() - kept.at > KEPT_MS) kept = { routes: currentRoutes(), at: Date.now() };
    return (await kept.routes)(url);
  };
}
