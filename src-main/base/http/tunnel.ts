import type { Socket } from 'node:net';
import type { SecureContext } from 'node:tls';
import { promisify } from 'node:util';
import { buildConnector, Client } from 'undici';
import type { FindProxy } from '../environment.ts';
import { lazy } from '../lazy.ts';

type Target = buildConnector.Options;

const PROXY_LIMIT_MS = 10_000;
const NEEDS_PASSWORD = 407;

/** The HTTP proxies to try before a direct connection. SOCKS is left out. */
function proxiesIn(route: string): string[] {
  const [beforeDirect = ''] = route.split(/(?:^|;)\s*DIRECT/i);
  return [...beforeDirect.matchAll(/\b(?:PROXY|HTTP(S)?) +([^\s;]+)/gi)].map(
    ([, secure, host]) => `${secure ? 'https' : 'http'}://${host}`,
  );
}

/** Opens each connection by the route for its own address, so that a redirect to another host gets that host's proxy. */
export function connectThrough(
  routeTo: FindProxy,
  trust: () => Promise<{ secureContext: SecureContext }>,
): buildConnector.connector {
  const plain = buildConnector({});
  const secure = lazy(async () => buildConnector(await trust()));
  const connectorFor = async ({ protocol }: Pick<URL, 'protocol'>) => (protocol === 'https:' ? secure() : plain);
  const open = async (target: Target): Promise<Socket> =>
    (await promisify(await connectorFor(target))(target)) as Socket;

  async function askProxy(
    proxy: URL,
    { hostname, port, protocol }: URL,
  ): Promise<{ statusCode: number; socket: Socket }> {
    const client = new Client(proxy, { connect: await connectorFor(proxy), headersTimeout: PROXY_LIMIT_MS });
    const path = `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
    try {
      const { statusCode, socket } = await client.connect({ path, headers: { host: path } });
      return { statusCode, socket: socket as Socket };
    } finally {
      void client.close();
    }
  }

  async function connect(target: Target): Promise<Socket> {
    const url = new URL(`${target.protocol}//${target.host}`);
    let refusal: Error | undefined;
    // A laptop keeps the office's proxy at home, so one that is away or wants a password gives way. One that refuses is obeyed.
    for (const proxy of proxiesIn(await routeTo(url))) {
      const answer = await askProxy(new URL(proxy), url).catch(() => undefined);
      if (!answer) continue;
      const { statusCode, socket } = answer;
      if (statusCode === 200) return url.protocol === 'https:' ? open({ ...target, httpSocket: socket }) : socket;
      socket.on('error', () => {}).destroy();
      refusal = new Error(`Proxy response (${statusCode}) from ${proxy}`);
      if (statusCode !== NEEDS_PASSWORD) throw refusal;
    }
    return open(target).catch((error: unknown) => Promise.reject(refusal ?? error));
  }

  return (target, done) => {
    connect(target).then(
      (socket) => done(null, socket),
      (error: Error) => done(error, null),
    );
  };
}
