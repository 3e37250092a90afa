import { TextDecoder } from '@exodus/bytes/encoding.js';
import declaredEncoding from 'html-encoding-sniffer';
import { damaged, MB, Unread } from '../problems.ts';
import type { Tree } from '../tree.ts';

/** UTF-8, unless a byte order mark or, in HTML, a `meta` tag says otherwise. Nothing is guessed. */
export async function textOf(tree: Tree, path: string, { limit = 50 * MB, html = false } = {}): Promise<string> {
  const bytes = await tree.bytes(path, limit);
  const encoding = declaredEncoding(bytes, { defaultEncoding: 'UTF-8', xml: !html } as object);
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Unread('encoding', `It is not ${encoding} text.`, 'Save it again as UTF-8 (in Excel, as "CSV UTF-8").');
  }
  if (text.includes('\0')) throw damaged('it holds bytes that are not text');
  return text;
}
