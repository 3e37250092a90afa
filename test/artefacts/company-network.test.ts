// No variable names a proxy or an authority here. The proxy is in GNOME's real settings, and the authority is in the
// system's bundle, which the product alone sees replaced.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { listen, site } from '../bridge/support.ts';
import { userIn } from '../panel/support.ts';
import { indexed, tinyModel } from '../recall/support.ts';
import { ANA, fakeBrowser, signIn } from '../remote/support.ts';
import { connectHttp } from '../server/support.ts';
import { connectStdio, runCommand, startService, stopProcess } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { canIsolate } from '../support/isolation.ts';
import { openssl, startOffice } from '../support/office.ts';
import { startOidc } from '../support/oidc.ts';
import { describeWith, findProgram } from '../support/parts.ts';
import { node24 } from './support.ts';

const model = tinyModel(512, [['car', 'vehicle']]);

/** A team's server, a sign-in provider and a model hub, under the company's own authority. */
async function startCompany(folder: string) {
  const at = (name: string) => `https://${name}.test:${office.port}`;
  const office = await startOffice(folder, (incoming, response) => {
    const { url = '', method, headers } = incoming;
    if (headers.host!.startsWith('hub')) {
      const file = model[url.replace('/acme/tiny/resolve/main/', '')];
      return response.writeHead(file ? 200 : 404).end(file);
    }
    const behind = headers.host!.startsWith('id') ? oidc.url : server.url;
    incoming
      .pipe(request(behind + url, { method, headers: { ...headers, 'x-forwarded-proto': 'https' } }))
      .on('response', (answer) => answer.pipe(response.writeHead(answer.statusCode!, answer.headers)));
  });
  const oidc = await startOidc(at('id'));
  onTestFinished(oidc.close);
  const ofServer = { FRAME_HOME: join(folder, 'server'), FRAME_PUBLIC_URL: at('brain'), ...oidc.serverEnv };
  // The server reaches the provider directly, so that every tunnel is a member's.
  const env = { ...ofServer, NODE_EXTRA_CA_CERTS: office.cert, NO_PROXY: '*' };
  const { stdout } = await runCommand(['setup', '--company', 'acme', '--google-domain', 'acme.test'], { env });
  const key = /brain_[\w-]+/.exec(stdout)![0];
  const server = await startService(['serve', '--port', '0'], { env, nodeArgs: office.nodeArgs });
  const user = { ...userIn(folder), ...fakeBrowser(folder).env };
  const trusting = '/bin/mount --bind "$0" /etc/ssl/certs/ca-certificates.crt && exec "$@"';
  const through = [
    findProgram('unshare')!,
    '--user',
    '--map-root-user',
    '--mount',
    '/bin/sh',
    '-c',
    trusting,
    office.cert,
  ];
  const member = { BRAIN_URL: at('brain'), BRAIN_API_KEY: key };
  const client = (env: object, node?: string) =>
    connectStdio({ env: { ...user, ...env }, through, node, nodeArgs: office.nodeArgs });

  function setInGnome(...settings: string[]) {
    const script = settings.map((setting) => `gsettings set org.gnome.system.proxy${setting}`).join(' && ');
    execFileSync('dbus-run-session', ['sh', '-c', script], {
      env: { HOME: folder, PATH: process.env.PATH },
      stdio: 'ignore',
    });
  }

  /** Downloads the model, signs in, stores a note with the team and signs out. Gives the last client's first line. */
  async function work(node?: string) {
    const alone = await client({ FRAME_EMBEDDINGS: 'acme/tiny', HF_ENDPOINT: at('hub') }, node);
    await alone.call('brain_remember', { content: 'car' });
    await indexed(alone.call);
    const { call, stderr } = await client({ BRAIN_URL: at('brain') }, node);
    // So short that the next call has to renew it.
    oidc.options.idTokenSeconds = 1;
    expect((await signIn({ call }, oidc)).status).toBe(200);
    oidc.options.idTokenSeconds = 3600;
    await sleep(1_000);
    expect((await call('brain_remember', { content: 'The lease ends in June.' })).kept_in).toBe('team');
    const { memories } = await (await connectHttp(`${server.url}/mcp/acme`, key)).call('brain_list');
    expect(memories).toMatchObject([{ created_by: ANA }]);
    await call('brain_signout');
    expect(oidc.counts).toEqual({ refreshes: 1, refusedGrants: 0, revocations: 1 });
    expect(new Set(office.tunnels)).toEqual(new Set(['hub.test', 'id.test', 'brain.test']));
    // Only the server's own two requests went round the proxy.
    expect(office.direct).toEqual(['/.well-known/openid-configuration', '/jwks']);
    return stderr();
  }
  const proxy = new URL(office.proxy);
  const fixedProxy = [' mode manual', `.https host ${proxy.hostname}`, `.https port ${proxy.port}`];
  return { ...office, route: `PROXY ${proxy.host}`, fixedProxy, user, through, member, client, setInGnome, work };
}

const hasParts = openssl && canIsolate && findProgram('gsettings') && existsSync(node24);

describeWith('OpenSSL, GNOME’s settings, Node 24 and namespaces', hasParts, 'a company’s network', () => {
  test('a launcher by itself uses the system’s proxy and authority', async ({ folder }) => {
    const { setInGnome, fixedProxy, work } = await startCompany(folder);
    setInGnome(...fixedProxy);
    expect(await work()).toContain('served by this process');
  });

  test('on Node 24 too, with a PAC script whose first proxy is away', async ({ folder }) => {
    const { setInGnome, route, work } = await startCompany(folder);
    // It hangs up on everyone.
    const away = await listen(createServer((socket) => socket.end()));
    const script = `function FindProxyForURL(url, host) {
      return dnsDomainIs(host, ".test") && myIpAddress() ? "PROXY 127.0.0.1:${away.port}; ${route}" : "DIRECT";
    }`;
    const { url } = await site((_, response) => response.end(script));
    setInGnome(' mode auto', ` autoconfig-url ${url}/proxy.pac`);
    expect(await work(node24)).toContain('served by this process');
  });

  test('the app asks Electron, for its clients too', async ({ folder }) => {
    const { through, nodeArgs, route, user, work } = await startCompany(folder);
    const script = join(import.meta.dirname, 'app-on-double.ts');
    const app = spawn(
      through[0],
      [...through.slice(1), process.execPath, ...nodeArgs, '--import', 'tsx', script, route],
      { env: user },
    );
    onTestFinished(() => stopProcess(app, 'SIGKILL'));
    await once(app.stdout, 'data');
    expect(await work()).toContain('served by the app');
  });

  test('a proxy’s refusal holds, one that wants a password gives way, and NO_PROXY wins', async ({ folder }) => {
    const { setInGnome, fixedProxy, proxyAnswer, client, member, tunnels } = await startCompany(folder);
    setInGnome(...fixedProxy);
    expect((await (await client({ ...member, NO_PROXY: '*' })).call('brain_whoami')).company).toBe('acme');
    expect(tunnels).toEqual([]);

    const { call } = await client(member);
    proxyAnswer.status = 403;
    expect((await call('brain_whoami')).message).toContain('the proxy answered 403');
    proxyAnswer.status = 407;
    expect((await call('brain_whoami')).company).toBe('acme');
  });
});
