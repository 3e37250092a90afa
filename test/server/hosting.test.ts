// No Docker engine is needed: Compose resolves the file, and its commands and settings then run as plain programs.
// The proxy calls home for certificates, so it, the server and their visitor share a network with only loopback.

import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { packagePath } from '../../src-main/base/paths.ts';
import { userIn } from '../panel/support.ts';
import { commandPath, runCommand } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { canIsolate, isolatedNetwork } from '../support/isolation.ts';
import { describeWith, findProgram } from '../support/parts.ts';
import { queryPostgres, startPostgres } from '../support/postgres.ts';
import { initdb } from './support.ts';

const [compose, caddy] = [findProgram('docker-compose'), findProgram('caddy')];

const run = promisify(execFile);

async function resolved(folder: string, env: object) {
  const args = ['--file', packagePath('compose.yaml'), '--env-file', '/dev/null', 'config', '--format', 'json'];
  return JSON.parse((await run(compose!, args, { env: { HOME: folder, ...env } })).stdout);
}

describeWith(
  'Compose, Caddy, PostgreSQL and network namespaces',
  compose && caddy && initdb && canIsolate,
  'hosting',
  () => {
    test('the file asks for the server’s name, and opens only the proxy to the world', async ({ folder }) => {
      await expect(resolved(folder, {})).rejects.toThrow('FRAME_DOMAIN=brain.example.com');
      const { services } = await resolved(folder, { FRAME_DOMAIN: 'brain.acme.test' });
      expect(Object.keys(services).filter((name) => services[name].ports)).toEqual(['proxy']);
      expect(services.database.network_mode).toBe('none');
      expect(services.brain.environment.FRAME_PUBLIC_URL).toBe('https://brain.acme.test');
    });

    test('its first start prints an invitation that joins over TLS, and the next prints none', async ({
      folder,
      home,
    }) => {
      const { services, configs } = await resolved(folder, { FRAME_DOMAIN: 'localhost', FRAME_EMBEDDINGS: 'off' });
      const postgres = await startPostgres(initdb!, { socket: true });
      onTestFinished(() => postgres.remove());
      const user = services.database.environment.POSTGRES_USER;
      for (const statement of [`create role ${user} superuser login`, `create database ${user}`]) {
        await queryPostgres(postgres.url, statement);
      }
      const { environment } = services.brain;
      const socket = `${postgres.socketFolder}&port=${new URL(postgres.url).port}`;
      const env = {
        ...environment,
        FRAME_HOME: home,
        DATABASE_URL: environment.DATABASE_URL.replace('/var/run/postgresql', socket),
      };

      const network = await isolatedNetwork();
      const log = await network.start([process.execPath, commandPath(), ...services.brain.command], env, '"started"');
      const caddyfile = join(folder, 'Caddyfile');
      // Caddy would add its authority for localhost to this machine's own trust store.
      writeFileSync(
        caddyfile,
        `{\nskip_install_trust\n}\n${configs.caddyfile.content.replace('brain:', '127.0.0.1:')}`,
      );
      const proxy = [caddy!, 'run', '--config', caddyfile];
      await network.start(proxy, { HOME: folder, XDG_DATA_HOME: folder }, 'certificate obtained successfully');

      const invitation = (await runCommand(services.invitation.command, { env })).stdout.trim();
      expect(invitation).toMatch(/^https:\/\/localhost\/join\/team#brain_\w+$/);
      const visitor = [
        process.execPath,
        '--import',
        'tsx',
        packagePath('test', 'server', 'hosting-visit.ts'),
        invitation,
      ];
      const NODE_EXTRA_CA_CERTS = join(folder, 'caddy', 'pki', 'authorities', 'local', 'root.crt');
      const seen = JSON.parse(
        (await network.run(visitor, { ...userIn(join(folder, 'admin')), NODE_EXTRA_CA_CERTS })).stdout,
      );

      expect(seen.team).toMatchObject({ company: 'team', scope: 'admin', apps: [{ name: 'Claude' }] });
      expect(seen.listed.memories).toMatchObject([{ content: 'The offsite is in Lisbon.' }]);
      expect(seen.cookies).toEqual([expect.stringContaining('secure'), expect.stringContaining('secure')]);
      expect(seen.page).toContain('https://localhost/mcp/team');
      expect(seen.plainHttp).toBe('https://localhost/');
      expect(log()).toContain('PostgreSQL');
      expect(log()).not.toContain(invitation.split('#')[1]);
      expect(await runCommand(services.invitation.command, { env })).toMatchObject({ code: 0, stdout: '' });
    }, 180_000);
  },
);
