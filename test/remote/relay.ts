import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

/** `loses-answers` lets a request through, and drops the connection when its answer comes. */
type Line = 'up' | 'down' | 'loses-answers';

/** The network between a member and a server on loopback. It keeps all that the member sends, and can fail. */
export async function startRelay(target: string) {
  const state = { line: 'up' as Line, target };
  const sent: Buffer[] = [];
  const sockets = new Set<Socket>();
  const relay = createServer((near) => {
    if (state.line === 'down') return void near.destroy();
    const far = connect(Number(new URL(state.target).port), '127.0.0.1');
    for (const socket of [near, far]) {
      sockets.add(socket);
      socket.on('error', () => {});
      socket.on('close', () => {
        sockets.delete(socket);
        for (const end of [near, far]) end.destroySoon();
      });
    }
    near.on('data', (chunk: Buffer) => sent.push(chunk)).pipe(far);
    far.on('data', (chunk) => (state.line === 'loses-answers' ? near.destroy() : near.write(chunk)));
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  function set(line: Line, target = state.target) {
    Object.assign(state, { line, target });
    if (line === 'down') for (const socket of sockets) socket.destroy();
  }
  onTestFinished(() => {
    set('down');
    relay.close();
  });
  return {
    url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`,
    set,
    sent: () => Buffer.concat(sent).toString(),
  };
}
