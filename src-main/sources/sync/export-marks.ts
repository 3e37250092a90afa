// Each download of an export has a new name, so it is known by what it holds: the ids of its pages and conversations.

import { createHash } from 'node:crypto';
import { CONVERSATIONS } from '../exports/arrange.ts';
import type { Listing, SourceDoc, SourceFile } from '../shapes.ts';
import type { Sources } from '../sources.ts';

const SAMPLE_SIZE = 100;
/** Not all, since an export has attachments, and pages are deleted between two downloads. */
const MOST = 0.8;

const NOTION_ID = / ([0-9a-f]{32})(?:_all)?\.\w+$/;
const NOTION_ZIP = /Export(?:Block)?-[0-9a-f-]{36}.*\.zip$/;

/** Some of an export's ids, how many of them a newer download has, and the time of the latest thing in it. */
export type ExportSample = { ids: string[]; needed: number; latest: number };

function idOf({ origin, key, text }: SourceDoc, file: SourceFile): string | undefined {
  // Every workspace has a #general and the same days, so only the words tell two apart.
  if (file.days) return text;
  return CONVERSATIONS.test(origin) ? key : NOTION_ID.exec(origin)?.[1];
}

export class ExportMarks {
  readonly #ids = new Set<string>();
  #others = 0;
  #latest = 0;

  add(doc: SourceDoc, file: SourceFile): void {
    const id = idOf(doc, file);
    if (id) this.#ids.add(createHash('sha1').update(id).digest('base64url').slice(0, 12));
    else this.#others++;
    this.#latest = Math.max(this.#latest, Date.parse(doc.date ?? '') || file.mtimeMs);
  }

  /** Undefined unless the source is an export. A folder may hold the user's own files too, so it must match whole. */
  sample(kind: Listing['kind']): ExportSample | undefined {
    const share = kind === 'folder' ? 1 : MOST;
    if (!this.#makeUp(share)) return;
    // Sorted hashes are a fair sample.
    const ids = [...this.#ids].sort().slice(0, SAMPLE_SIZE);
    return { ids, needed: Math.ceil(share * ids.length), latest: this.#latest };
  }

  /** Another person's chats, another month of Slack and an older download are all sources of their own. */
  follows({ ids, needed, latest }: ExportSample): boolean {
    const shared = ids.filter((id) => this.#ids.has(id)).length;
    return this.#makeUp(MOST) && this.#latest >= latest && shared >= needed;
  }

  #makeUp(share: number): boolean {
    return this.#ids.size > 0 && this.#ids.size >= share * (this.#ids.size + this.#others);
  }
}

const isOfExport = ({ path, days }: SourceFile): boolean =>
  days !== undefined || [CONVERSATIONS, NOTION_ID, NOTION_ZIP].some((name) => name.test(path));

/** It reads only what the listing shows to be an export, so other folders pay nothing. */
export async function marksAt(
  readers: Sources,
  root: string,
  { files }: Listing,
  signal?: AbortSignal,
): Promise<ExportMarks> {
  const marks = new ExportMarks();
  if (!files.some(isOfExport)) return marks;
  await readers.reading(root, { long: true, signal }, async (read) => {
    for (const file of files) for await (const found of read(file)) if ('doc' in found) marks.add(found.doc, file);
  });
  return marks;
}
