import type { IncomingMessage } from 'node:http';
import { AppError } from '../base/errors.ts';

/** For forms and settings, as against notes and files. */
export const SMALL_BODY_BYTES = 100_000;

/** Read from Node's own stream: Hono's body limit would build a web stream for every request. */
export async function bodyOf(incoming: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const refuseOver = (bytes: number): void => {
    if (!(bytes > maxBytes)) return;
    const message = `The request is over this server's limit of ${maxBytes / 1e6} MB.`;
    throw new AppError('request.too-large', message, 'Nothing was done. Send it in smaller parts.');
  };
  refuseOver(Number(incoming.headers['content-length']));
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    refuseOver(size);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
