import { visit } from 'jsonc-parser';
import { checkingFile, fileError } from '../errors.ts';
import type { Design } from '../model/design.ts';
import { readDesign } from '../model/schema.ts';
import type { DocumentFile } from './document-file.ts';
import { byteLength, type Serialised, serialise } from './serialise.ts';

const MAX_KEPT_BYTES = 96 * 1024 * 1024;
const MAX_KEPT_FILES = 16;
const KEEP_MS = 10 * 60_000;

/** A file as parsed. `onDisk` is `saved.pieces` unless another program laid the file out in its own way. */
export type Snapshot = { design: Design; saved: Serialised; onDisk: Buffer[] };

/** `JSON.parse` gives a position for only some faults, and quotes the file, which may not be a design at all. */
function faultyLine(text: string): number | undefined {
  let faulty: number | undefined;
  const onError = (_code: number, _offset: number, _length: number, line: number): never => {
    faulty = line + 1;
    throw new Error('Only the first fault matters.');
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch {}
  return faulty;
}

function parseJson(bytes: Buffer): unknown {
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw fileError('document.invalid-json', 'The file is not UTF-8 text.', 'Save it again as UTF-8.', cause);
  }
  try {
    return JSON.parse(text);
  } catch {
    if (!text.trim())
      throw fileError('document.invalid-json', 'The file is empty.', 'Call brings_create_document with a new path.');
    const line = faultyLine(text);
    const place = line ? ` at line ${line}` : '';
    throw fileError(
      'document.invalid-json',
      `The file is not valid JSON${place}.`,
      'Check the path, then correct the file or restore an earlier copy.',
    );
  }
}

function parse(file: DocumentFile): Snapshot {
  const bytes = file.read();
  const design = checkingFile(() => readDesign(parseJson(bytes)));
  const saved = serialise(design.document);
  return { design, saved, onDisk: file.holds(saved.pieces) ? saved.pieces : [bytes] };
}

const weightOf = ({ saved, onDisk }: Snapshot): number =>
  byteLength(saved.pieces) + (onDisk === saved.pieces ? 0 : byteLength(onDisk));

/** Recently used documents, so that an edit parses and serialises only what it changes. */
export class Snapshots {
  readonly #kept = new Map<string, { snapshot: Snapshot; weight: number; expiry: NodeJS.Timeout }>();

  constructor(private readonly maxBytes = MAX_KEPT_BYTES) {}

  /** What was kept is used only if every byte of the file still matches it. */
  load(key: string, file: DocumentFile): Snapshot {
    const kept = this.#kept.get(key)?.snapshot;
    this.#drop(key);
    // Room is made first, because parsing briefly takes several times the file's size in memory.
    this.#makeRoom(file.size);
    const snapshot = kept && file.holds(kept.onDisk) ? kept : parse(file);
    this.keep(key, snapshot);
    return snapshot;
  }

  keep(key: string, snapshot: Snapshot): void {
    this.#drop(key);
    const weight = weightOf(snapshot);
    if (weight > this.maxBytes) return;
    this.#makeRoom(weight);
    this.#kept.set(key, { snapshot, weight, expiry: setTimeout(() => this.#drop(key), KEEP_MS).unref() });
  }

  clear(): void {
    for (const key of this.#kept.keys()) this.#drop(key);
  }

  #makeRoom(bytes: number): void {
    let total = [...this.#kept.values()].reduce((sum, { weight }) => sum + weight, bytes);
    for (const [oldest, { weight }] of this.#kept) {
      if (total <= this.maxBytes && this.#kept.size < MAX_KEPT_FILES) break;
      total -= weight;
      this.#drop(oldest);
    }
  }

  #drop(key: string): void {
    clearTimeout(this.#kept.get(key)?.expiry);
    this.#kept.delete(key);
  }
}
