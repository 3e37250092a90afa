import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { reportError } from '../../base/log.ts';
import type { Store } from '../store/store.ts';
import { LANES } from '../store/tables.ts';
import type { Embedder } from './embedder.ts';
import { advance, unembedded } from './progress.ts';

const BATCH_CHUNKS = 32;
/** A new note waits for the batch that is under way. */
const BATCH_CHARACTERS = 4_000;
const LEASE_MS = 15_000;
const RETRY_MS = 1_000;

/** Lets a run of writes share one batch, and a one-off command end before any work starts. */
const SETTLE_MS = 50;

type Batch = { lane: number; chunks: { id: number; space: number; text: string }[] };

/** Embeds one company's new chunks in the background. Among processes, the one that holds the lease does. */
export class Indexer {
  running: Promise<void> | undefined;

  readonly #holder = randomUUID();
  #timer: NodeJS.Timeout | undefined;
  #wokenMeanwhile = false;
  #wokenAt = 0;
  #lane = LANES.fresh;
  /** Searches that wait for the fresh lane. */
  readonly #waiting: (() => void)[] = [];

  constructor(
    private readonly store: Store,
    private readonly model: Embedder,
    private readonly closing: AbortSignal,
  ) {}

  wakeSoon(afterMs = SETTLE_MS): void {
    this.#timer ??= setTimeout(() => this.wake(), afterMs).unref();
  }

  /**
   * For a search: settles when the latest few writes are embedded, and at once if there are many. It looks for them if
   * this process has written any, and otherwise only now and then.
   */
  freshEmbedded(): Promise<void> {
    if (this.#timer || Date.now() - this.#wokenAt > RETRY_MS) this.wake();
    const isFreshWork = this.running && (this.#wokenMeanwhile || this.#lane === LANES.fresh);
    return isFreshWork ? new Promise((resolve) => this.#waiting.push(resolve)) : Promise.resolve();
  }

  #releaseSearches(): void {
    for (const release of this.#waiting.splice(0)) release();
  }

  /** Settles when nothing is left that this process can embed now. It never fails. */
  wake(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#wokenMeanwhile = true;
    this.#wokenAt = Date.now();
    if (this.closing.aborted) return Promise.resolve();
    this.running ??= this.#run().finally(() => {
      this.running = undefined;
      this.#releaseSearches();
    });
    return this.running;
  }

  async #run(): Promise<void> {
    try {
      while (this.#wokenMeanwhile) {
        this.#wokenMeanwhile = false;
        this.#lane = LANES.fresh;
        const anyChunk = await this.store.select('spaces').select('id').where('chunks', '>', 0).limit(1).execute();
        if (anyChunk.length > 0) await this.#catchUp((await this.model.files()).key);
      }
    } catch (error) {
      if (this.closing.aborted) return;
      reportError(error, this.model.log);
      this.wakeSoon(5 * RETRY_MS);
    }
  }

  async #catchUp(key: string): Promise<void> {
    let batch = await this.#nextBatch(key);
    if (!batch) return;
    if (!(await this.store.write((store) => this.#takeLease(store, key)))) return this.wakeSoon(RETRY_MS);
    try {
      for (; batch && !this.closing.aborted; batch = await this.#nextBatch(key)) {
        const vectors = await this.model.embedPassages(batch.chunks.map(({ text }) => text));
        // A failure elsewhere makes the model read its files again, and they may have changed.
        if ((await this.model.files()).key !== key) return this.wakeSoon();
        if (!(await this.#save(key, batch, vectors))) return this.wakeSoon(RETRY_MS);
      }
    } finally {
      await this.store.write((store) =>
        store.delete('index_leases').where('model', '=', key).where('holder', '=', this.#holder).execute(),
      );
    }
  }

  async #nextBatch(key: string): Promise<Batch | undefined> {
    this.#wokenMeanwhile = false;
    for (const lane of [LANES.fresh, LANES.backlog]) {
      this.#lane = lane;
      const next = await unembedded(this.store, key, lane)
        .select(['id', 'space', sql<string>`coalesce(plain, text)`.as('text')])
        .orderBy('id')
        .limit(BATCH_CHUNKS + 1)
        .execute();
      let characters = 0;
      const chunks = next.slice(0, BATCH_CHUNKS).filter(({ text }, at) => {
        characters += text.length;
        return at === 0 || characters <= BATCH_CHARACTERS;
      });
      if (lane === LANES.fresh && (next.length === 0 || next.length > BATCH_CHUNKS)) this.#releaseSearches();
      if (chunks.length > 0) return { lane, chunks };
    }
    return undefined;
  }

  /** False if the lease has passed to another process. */
  #save(key: string, { lane, chunks }: Batch, vectors: (Float32Array | undefined)[]): Promise<boolean> {
    return this.store.write(async (store) => {
      const ids = chunks.map(({ id }) => id);
      // A chunk that was forgotten meanwhile must leave no vector behind.
      const kept = await store.select('chunks').select('id').where('id', 'in', ids).execute();
      const entries = chunks.flatMap(({ id, space }, at) => {
        const vector = vectors[at];
        return vector && kept.some((chunk) => chunk.id === id) ? { chunk: id, space, vector } : [];
      });
      if (entries.length > 0) await store.database.vectors.add(store.db, store.company, key, entries);
      await advance(store, key, lane, Math.max(...ids));
      return this.#takeLease(store, key);
    });
  }

  /** The lease only saves work. If it lapses and two processes embed the same chunks, the result is the same. */
  async #takeLease(store: Store, model: string): Promise<boolean> {
    const lease = { holder: this.#holder, expires_at: new Date(Date.now() + LEASE_MS).toISOString() };
    const free = sql<boolean>`(index_leases.holder = ${lease.holder} or index_leases.expires_at < ${new Date().toISOString()})`;
    const taken = await store
      .insert('index_leases', [{ model, ...lease }])
      .onConflict((conflict) => conflict.columns(['company', 'model']).doUpdateSet(lease).where(free))
      .returning('holder')
      .execute();
    return taken.length > 0;
  }
}
