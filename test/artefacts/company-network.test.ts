// No variable names a proxy or an authority here. The proxy is in GNOME's real settings, and the authority is in the
// system's bundle, which the product alone sees replaced.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { listen, sendJson, site } from '../bridge/support.ts';
import { userIn } from '../panel/support.ts';
import { indexed, tinyModel } from '../recall/support.ts';
import { fakeBrowser } from '../remote/support.ts';
import { startTestServer } from '../server/support.ts';
import { connectStdio, stopProcess } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { canIsolate } from '../support/isolation.ts';
import { openssl, startOffice } from '../support/office.ts';
import { describeWith, findProgram } from '../support/parts.ts';
import { node24 } from './support.ts';

const model = tinyModel(512, [['car', 'vehicle']]);

/** A team's server, a sign-in provider and a model hub, under the company's own authority. */
async function startCompany(folder: string) {
  const team = await startTestServer(join(folder, 'server'));
  onTestFinished(team.close);
  const at = (name: string) => `https://${name}.test:${office.port}`;
  const office = await startOffice(folder, (incoming, response) => {
    const { url = '', method, headers } = incoming;
    const file = model[url.replace('/acme/tiny/resolve/main/', '')];
    const issuer = at('id');
    if (headers.host!.startsWith('hub')) response.writeHead(file ? 200 : 404).end(file);
    else if (url === '/.well-known/frame-brain')
      sendJson(response, 200, { product: 'frame-companion', version: '1', sign_in: { issuer, client_id: 'desktop' } });
    else if (headers.host!.startsWith('id'))
      sendJson(response, 200, { issuer, authorization_endpoint: `${issuer}/auth` });
    else {
      const passed = request(team.url + url, { method, headers: { ...headers, host: new URL(team.url).host } });
      incoming
        .pipe(passed)
        .on('response', (answer) => answer.pipe(response.writeHead(answer.statusCode!, answer.headers)));
    }
  });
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
  const member = { BRAIN_URL: at('brain'), BRAIN_API_KEY: await team.key('acme', 'write') };
  const client = (env: object, node?: string) =>
    connectStdio({ env: { ...user, ...env }, through, node, nodeArgs: office.nodeArgs });

  function setInGnome(...settings: string[]) {
    const script = settings.map((setting) => `gsettings set org.gnome.system.proxy${setting}`).join(' && ');
    execFileSync('dbus-run-session', ['sh', '-c', script], {
      env: { HOME: folder, PATH: process.env.PATH },
      stdio: 'ignore',
    });
  }

  /** Downloads the model, starts a sign-in and stores a note with the team. Gives the last client's first line. */
  async function work(node?: string) {
    const alone = await client({ FRAME_EMBEDDINGS: 'acme/tiny', HF_ENDPOINT: at('hub') }, node);
    await alone.call('brain_remember', { content: 'car' });
    await indexed(alone.call);
    const newcomer = await client({ BRAIN_URL: at('brain') }, node);
    expect((await newcomer.call('brain_auth')).url).toContain(`${at('id')}/auth?`);
    const { call, stderr } = await client(member, node);
    await call('brain_remember', { content: 'The lease ends in June.' });
    expect((await (await team.connect('acme', 'read')).call('brain_list')).total).toBe(1);
    expect(new Set(office.tunnels)).toEqual(new Set(['hub.test', 'id.test', 'brain.test']));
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
