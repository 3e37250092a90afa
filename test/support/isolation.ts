import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { stopProcess } from './commands.ts';
import { findProgram } from './parts.ts';

const ip = findProgram('ip');
const ISOLATED = ['--user', '--map-root-user', '--net', '--mount'];

export const canIsolate = ip && spawnSync('unshare', [...ISOLATED, ip, 'link', 'set', 'lo', 'up']).status === 0;

/** A network with nothing but loopback, and mounts of its own. Programs in it get only the `env` given. */
export async function isolatedNetwork() {
  const holder = spawn('unshare', [...ISOLATED, 'sh', '-c', `${ip} link set lo up && echo up && read _`]);
  onTestFinished(() => stopProcess(holder, 'SIGKILL'));
  await once(holder.stdout, 'data');
  const enter = (cwd: string) => [
    '--target',
    String(holder.pid),
    '--user',
    '--net',
    '--mount',
    '--preserve-credentials',
    `--wdns=${cwd}`,
  ];
  const nsenter = findProgram('nsenter')!;
  return {
    run(command: string[], env: object, cwd = process.cwd()) {
      const running = promisify(execFile)(nsenter, [...enter(cwd), ...command], {
        env: { ...env },
        maxBuffer: 50_000_000,
      });
      onTestFinished(() => stopProcess(running.child, 'SIGKILL'));
      running.child.stdin!.end();
      return running;
    },
    async start(command: string[], env: object, ready: string) {
      const child = spawn(nsenter, [...enter(process.cwd()), ...command], { env: { ...env } });
      onTestFinished(() => stopProcess(child, 'SIGKILL'));
      let log = '';
      child.stderr.on('data', (chunk) => {
        log += chunk;
      });
      await expect.poll(() => log, { timeout: 60_000 }).toContain(ready);
      return () => log;
    },
  };
}
