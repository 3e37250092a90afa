import { counted } from '../../base/counted.ts';
import type { Problem, SourceDoc } from '../shapes.ts';
import type { Batch, Counts, Mask, Note, ReadFile, SentDoc } from './shelf.ts';

/** A batch is one transaction, which other writers wait for, and one request to a server. */
const BATCH = { items: 200, characters: 400_000 };

export const noteOf = ({ origin, outcome, reason, message, fix }: Problem): Note => ({
  list: outcome,
  file: origin,
  reason,
  message: `${message} ${fix}`,
});

/** A doc as it may be stored, and what the report says of it. Secrets are taken out before anything leaves this computer. */
export function withoutSecrets(
  { warnings, key, ...doc }: SourceDoc,
  mask: Mask,
): { doc: Omit<SourceDoc, 'warnings'>; notes: Note[] } {
  const { text, kinds, moved } = mask(doc.pages ? doc.text : doc.text.replace(/\r\n?/g, '\n'));
  const clean = (label: string): string => mask(label).text;
  const origin = clean(doc.origin);
  const message = `Masked ${counted(kinds.length, 'secret')}: ${[...new Set(kinds)].join(', ')}. The file itself is unchanged.`;
  return {
    doc: {
      key,
      origin,
      text,
      date: doc.date,
      title: clean(doc.title),
      names: doc.names.map(clean),
      tags: doc.tags.map(clean),
      aliases: doc.aliases.map(clean),
      links: doc.links.filter((link) => mask('path' in link ? link.path : link.name).kinds.length === 0),
      pages: doc.pages?.map(({ page, start }) => ({ page, start: moved(start) })),
    },
    notes: [
      ...(kinds.length > 0 ? [{ list: 'masked' as const, file: origin, reason: 'secret', message }] : []),
      ...warnings.map((message): Note => ({ list: 'warnings', file: origin, reason: 'partly-read', message })),
    ],
  };
}

/** Gathers what has been read, and stores one batch while the next is being read. */
export class Outgoing {
  readonly counts: Counts = { added: 0, updated: 0, moved: 0 };
  #batch: Batch = { gone: [], docs: [], read: [] };
  #characters = 0;
  #storing: Promise<void> = Promise.resolve();

  constructor(private readonly put: (batch: Batch) => Promise<Counts>) {}

  async addDoc(doc: SentDoc): Promise<void> {
    await this.#makeRoom(doc.text.length);
    this.#batch.docs.push(doc);
  }

  async addFile(file: ReadFile): Promise<void> {
    await this.#makeRoom(file.notes.length * 200);
    this.#batch.read.push(file);
  }

  async addGone(file: string): Promise<void> {
    await this.#makeRoom(file.length);
    this.#batch.gone.push(file);
  }

  async flush(): Promise<void> {
    await this.#send();
    await this.#storing;
  }

  /** After a failure or a Cancel: the batch under way ends first, so that the counts are true. */
  settled(): Promise<void> {
    return this.#storing.catch(() => {});
  }

  async #makeRoom(characters: number): Promise<void> {
    const { docs, read } = this.#batch;
    const isFull =
      Math.max(docs.length, read.length) >= BATCH.items || this.#characters + characters > BATCH.characters;
    if (isFull && this.#characters + read.length > 0) await this.#send();
    this.#characters += characters;
  }

  async #send(): Promise<void> {
    await this.#storing;
    const batch = this.#batch;
    [this.#batch, this.#characters] = [{ gone: [], docs: [], read: [] }, 0];
    this.#storing = this.put(batch).then((counts) => {
      for (const name of ['added', 'updated', 'moved'] as const) this.counts[name] += counts[name];
    });
    // The next send throws it.
    this.#storing.catch(() => {});
  }
}
