import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Brain } from '../../src-main/brain/brain.ts';
import { importPath } from '../../src-main/brain/transfer/import.ts';
import type { Host } from '../../src-main/host/host.ts';

/** The server's brain that takes a host's place while the suite runs on PostgreSQL. */
export const standIns = new WeakMap<Host, Brain>();

export const localBrain = async (host: Host) =>
  standIns.get(host) ?? (await host.group('brain')).local(host.caller(host.origin('test')));

export const jsonLines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** Writes a file into the host's working folder, and imports it. */
export async function importText(host: Host, name: string, text: string | Buffer, columns?: Record<string, string>) {
  const path = join(host.environment.cwd, name);
  writeFileSync(path, text);
  return importPath(await localBrain(host), { path, domain: 'default', client: 'import', columns });
}

/** The quick way to fill a brain. */
export const importRows = (host: Host, rows: object[]) => importText(host, 'rows.jsonl', jsonLines(rows));
