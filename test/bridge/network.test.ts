import { expect } from 'vitest';
import { fakeBrowser } from '../remote/support.ts';
import { connectStdio, runCommand } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { openssl, startOffice } from '../support/office.ts';
import { describeWith } from '../support/parts.ts';
import { KEY, sendJson, startRemote } from './support.ts';

describeWith('OpenSSL on Linux', openssl, 'office networks', () => {
  test('calls use HTTPS_PROXY, but not for loopback or NO_PROXY hosts', async ({ folder }) => {
    const remote = await startRemote();
    const { port, tunnels, cert, proxy, nodeArgs } = await startOffice(folder, remote.listener);
    const common = { ...remote.env, NODE_EXTRA_CA_CERTS: cert, HTTPS_PROXY: proxy, HTTP_PROXY: proxy };
    const call = async (env: object) =>
      (await connectStdio({ command: 'brain-mcp', nodeArgs, env: { ...common, ...env } })).call('echo', { text: 'hi' });
    const BRAIN_MCP_URL = `https://brain.test:${port}/mcp/acme`;

    await Promise.all([call({}), call({ BRAIN_MCP_URL, NO_PROXY: 'brain.test' })]);
    expect(tunnels).toEqual([]);
    expect((await call({ BRAIN_MCP_URL })).text).toBe('hi');
    expect(tunnels).toContain('brain.test');
  });

  test('an unknown authority is named with its setting, and then trusted', async ({ folder }) => {
    const remote = await startRemote();
    const { port, cert, nodeArgs } = await startOffice(folder, remote.listener);
    const run = (host: string, env = {}) =>
      runCommand([], {
        command: 'brain-mcp',
        nodeArgs,
        env: { BRAIN_API_KEY: KEY, BRAIN_MCP_URL: `https://${host}:${port}`, ...env },
      });

    expect((await run('brain.test')).stderr).toMatch(/certificate.*self-signed.*NODE_EXTRA_CA_CERTS/);
    expect((await run('other.test', { NODE_EXTRA_CA_CERTS: cert })).stderr).toContain('is not trusted');
    expect(remote.requests).toEqual([]);
    expect((await run('brain.test', { NODE_EXTRA_CA_CERTS: cert })).code).toBe(0);
  });

  test('sign-in uses the proxy too, and refuses a provider on plain HTTP', async ({ folder, home }) => {
    let issuer = '';
    const { port, tunnels, cert, proxy, nodeArgs } = await startOffice(folder, ({ url }, response) =>
      url === '/.well-known/frame-brain'
        ? sendJson(response, 200, {
            product: 'frame-companion',
            version: '1',
            sign_in: { issuer, client_id: 'desktop' },
          })
        : sendJson(response, 200, { issuer, authorization_endpoint: `${issuer}/auth` }),
    );
    const network = { HTTPS_PROXY: proxy, NODE_EXTRA_CA_CERTS: cert, BRAIN_URL: `https://brain.test:${port}` };
    const env = { ...network, ...fakeBrowser(folder).env, FRAME_HOME: home, FRAME_TOKEN_STORE: 'file' };
    const member = await connectStdio({ env, nodeArgs });

    issuer = `http://id.test:${port}`;
    expect((await member.fail('brain_auth')).code).toBe('bridge.insecure');
    issuer = `https://id.test:${port}`;
    expect((await member.call('brain_auth')).url).toContain(`${issuer}/auth?`);
    expect(new Set(tunnels)).toEqual(new Set(['brain.test', 'id.test']));
  });
});
