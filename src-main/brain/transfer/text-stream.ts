import { createReadStream } from 'node:fs';
import { notUtf8Error } from '../../base/files.ts';

export const MAX_ROW_LENGTH = 8_000_000;

/** A UTF-8 file in pieces, without its BOM. */
export async function* textPieces(path: string, onRead: (count: number) => void): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  for await (const bytes of createReadStream(path) as AsyncIterable<Buffer>) {
    onRead(bytes.length);
    try {
      yield decoder.decode(bytes, { stream: true });
    } catch (cause) {
      throw notUtf8Error(path, cause);
    }
  }
}

/** Every line, blank ones too. One that is over the limit comes as undefined, and is never held whole. */
export async function* linesOf(pieces: AsyncIterable<string>): AsyncGenerator<(string | undefined)[]> {
  let rest: string | undefined = '';
  let endedInCr = false;
  for await (const piece of pieces) {
    // A CRLF may be cut in two.
    const lines: (string | undefined)[] = piece.slice(endedInCr && piece[0] === '\n' ? 1 : 0).split(/\r\n?|\n/);
    endedInCr = piece.endsWith('\r');
    lines[0] = rest === undefined || rest.length > MAX_ROW_LENGTH ? undefined : rest + lines[0];
    rest = lines.pop();
    yield lines;
  }
  yield [rest];
}

/** Nothing, or the fence around rows pasted from a chat. */
export const isFiller = (text: string): boolean => /^\s*(?:```\w*\s*)?$/.test(text);
