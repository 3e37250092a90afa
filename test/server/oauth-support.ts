import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

async function listening(server: ReturnType<typeof createServer>) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Sends each request to the next of `replicas`, which the test fills in. */
export async function startBalancer() {
  const replicas: string[] = [];
  let turn = 0;
  const balancer = createServer((incoming, outgoing) => {
    const { method, headers } = incoming;
    const onward = request(replicas[turn++ % replicas.length]! + incoming.url, { method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
    );
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  });
  return { url: await listening(balancer), replicas };
}

/** Where a browser lands when it returns to an app. */
export const startAppPage = () => listening(createServer((_, response) => response.end('Back in the app')));
