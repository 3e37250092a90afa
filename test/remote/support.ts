import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { serve } from '../server/support.ts';
import type { Connection } from '../support/calls.ts';
import { type Account, type Oidc, startOidc } from '../support/oidc.ts';

export const ANA = 'ana@acme.test';

/** A server whose company `acme` admits acme.test, and its provider. Both stop when the test ends. */
export async function startTeam(folder: string, variables: Record<string, string> = {}) {
  const oidc = await startOidc();
  onTestFinished(() => oidc.close());
  const server = await serve(folder, { ...oidc.serverEnv, ...variables });
  await server.store.companies.set('acme', { googleDomain: 'acme.test' });
  // The file store keeps a host in this process away from the developer's own keychain.
  return { ...server, oidc, env: { BRAIN_URL: server.url, FRAME_TOKEN_STORE: 'file' } };
}

export async function signIn({ call }: Pick<Connection, 'call'>, oidc: Oidc, account: Account | null = ANA) {
  return oidc.completeSignIn((await call('brain_auth')).url, account);
}

/** For built commands on Linux: an `xdg-open` that only notes its link. */
export function fakeBrowser(folder: string) {
  const bin = join(folder, 'bin');
  const log = join(bin, 'links');
  mkdirSync(bin);
  writeFileSync(join(bin, 'xdg-open'), `#!/bin/sh\necho "$1" >> '${log}'\n`, { mode: 0o755 });
  const links = () => (existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : []);
  return { env: { PATH: bin }, link: (index = 0) => vi.waitUntil(() => links()[index], { timeout: 30_000 }) };
}

export const filesHolding = (folder: string, text: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path).includes(text));
