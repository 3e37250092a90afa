import type { Duplex } from 'node:stream';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

// The relay refuses longer messages first, with a reason; this only has to stay above its limit.
const MAX_BUFFER_BYTES = 64 * 1024 * 1024;

/** Serves MCP on a stream of JSON lines until that stream closes. */
export async function serveOnStream(server: Server, stream: Duplex): Promise<void> {
  // The SDK adds a `drain` listener for each reply in flight, so there may be any number.
  stream.setMaxListeners(0);
  stream.on('close', () => server.close());
  server.onclose = () => stream.destroy();
  await server.connect(new StdioServerTransport(stream, stream, { maxBufferSize: MAX_BUFFER_BYTES }));
  stream.resume();
}
