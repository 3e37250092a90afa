import type { Readable } from 'node:stream';
import { JSONParser } from '@streamparser/json';
import { damaged, MB, tooLarge } from '../problems.ts';

const MAX_ITEM = 50 * MB;

/** The items of a JSON list, with only one in memory at a time. */
export async function* jsonItems(stream: Readable): AsyncGenerator<unknown> {
  const parser = new JSONParser({ paths: ['$.*'], keepStack: false, stringBufferSize: 65_536 });
  const items: unknown[] = [];
  parser.onValue = ({ value }) => items.push(value);
  let pending = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    parser.write(chunk);
    pending = items.length > 0 ? 0 : pending + chunk.length;
    if (pending > MAX_ITEM) throw tooLarge('One of its entries', MAX_ITEM);
    yield* items.splice(0);
  }
  if (!parser.isEnded) throw damaged('it ends too soon');
}
