import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { listen } from '../bridge/support.ts';
import { findProgram } from './parts.ts';

export const openssl = process.platform === 'linux' && findProgram('openssl');

/** A private authority's certificate, and a key and certificate that it issued for brain.test, id.test and hub.test. */
function issueCertificates(folder: string) {
  const issue = (name: string, more = '') => {
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name} -keyout ${name}.key -out ${name}.pem ${more}`;
    execFileSync(openssl as string, request.trim().split(' '), { cwd: folder, stdio: 'ignore' });
  };
  issue('authority');
  issue(
    'site',
    '-CA authority.pem -CAkey authority.key -addext subjectAltName=DNS:brain.test,DNS:id.test,DNS:hub.test',
  );
  const read = (name: string) => readFileSync(join(folder, name), 'utf8');
  return {
    authority: join(folder, 'authority.pem'),
    key: read('site.key'),
    cert: read('site.pem') + read('authority.pem'),
  };
}

/** Serves those three names behind a proxy that leads only to them. Set `proxyAnswer.status` to make it refuse. */
export async function startOffice(folder: string, listener: RequestListener) {
  const { authority, ...site } = issueCertificates(folder);
  const tunnelPorts = new Set<number | undefined>();
  const direct: string[] = [];
  const server = createTlsServer(site, listener).on('request', ({ socket, url }) => {
    if (!tunnelPorts.has(socket.remotePort)) direct.push(url!);
  });
  const { port } = await listen(server);
  const tunnels: string[] = [];
  const proxyAnswer = { status: 200 };
  const proxy = createServer().on('connect', ({ url }, near) => {
    tunnels.push(url!.split(':')[0]!);
    near.on('error', () => {});
    const answer = `HTTP/1.1 ${proxyAnswer.status} Answered\r\n\r\n`;
    if (proxyAnswer.status !== 200) return near.end(answer);
    const far = connect(port, '127.0.0.1', () => {
      tunnelPorts.add(far.localPort);
      near.write(answer);
    }).on('error', () => {});
    near.pipe(far).pipe(near);
  });
  // In the command under test, every name leads to this machine.
  const names = join(folder, 'names.cjs');
  writeFileSync(
    names,
    `const dns = require('dns'), { lookup } = dns; dns.lookup = (_, ...rest) => lookup('127.0.0.1', ...rest);`,
  );
  return {
    port,
    tunnels,
    /** The paths of requests that did not come through the proxy. */
    direct,
    proxyAnswer,
    cert: authority,
    proxy: (await listen(proxy)).url,
    nodeArgs: ['--require', names],
  };
}
