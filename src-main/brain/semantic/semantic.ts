import type { ErrorReport } from '../../base/errors.ts';
import type { Check } from '../../base/tool.ts';
import { ALL_DOMAINS, spacesOf } from '../store/chunks.ts';
import type { Neighbour, VectorScope } from '../store/database.ts';
import { Store } from '../store/store.ts';
import type { QueryVector } from './embedder.worker.ts';
import type { Model } from './model.ts';
import { countUnembedded } from './progress.ts';

/** Enough to load the model from disk. A search that has waited this long goes by keywords. */
const QUERY_WAIT_MS = 4_000;

/** Lets the last few notes be found by meaning at once. A longer backlog is never waited for. */
const FRESH_WAIT_MS = 300;

export type SemanticStatus = {
  semantic: 'ready' | 'loading' | 'off' | 'unavailable';
  pending_embeddings: number;
  embedding_model?: string;
  /** What it is loading, or why it is unavailable. */
  semantic_detail?: string;
  semantic_error?: ErrorReport;
};

/** A query as the model read it. Closeness is 0 for unrelated texts and 1 for equal ones, whatever the model. */
export type Meaning = {
  /** From 0 to 1: how well the model knows the query's language. */
  trust: number;
  /** Closest first. */
  nearest(among: VectorScope): Promise<Map<number, number>>;
  closeness(ids: number[]): Promise<Map<number, number>>;
  /** How many chunks of the brain it cannot find yet. */
  pending(): Promise<number>;
};

function within<Value>(ms: number, work: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Models that have kept a search waiting, until they answer. */
const overdue = new WeakSet<Model>();

/** Recall by meaning, for one company with one model. */
export class Semantic {
  /** The indexer and the vector index serve every member. A search gives the index only the spaces that `store` shows. */
  readonly #shared: Store;

  constructor(
    private readonly store: Store,
    private readonly model: Model,
  ) {
    this.#shared = new Store(store.database, store.company);
  }

  indexSoon(): void {
    this.model.indexerOf(this.#shared).wakeSoon();
  }

  /** Undefined while the model is being downloaded, or is broken. */
  async understand(query: string): Promise<Meaning | undefined> {
    const { model } = this;
    const indexer = model.indexerOf(this.#shared);
    if (!model.isLocal || model.failure || overdue.has(model)) {
      // Nothing may be waiting to be indexed, so a query must be able to show that the model works again.
      if (model.failure) model.embedQuery('').catch(() => {});
      indexer.wakeSoon();
      return undefined;
    }
    const embedding = model.embedQuery(query).finally(() => overdue.delete(model));
    const indexed = indexer.freshEmbedded();
    const embedded = await within(QUERY_WAIT_MS, embedding).catch(() => null);
    if (embedded === undefined) overdue.add(model);
    if (!embedded) return undefined;
    await within(FRESH_WAIT_MS, indexed);
    return this.#meaningOf(embedded);
  }

  /** For a write, which waits neither for the model to load nor for the index. */
  async understandIfLoaded(text: string): Promise<Meaning | undefined> {
    if (!this.model.isLoaded) return undefined;
    const embedded = await within(FRESH_WAIT_MS, this.model.embedQuery(text)).catch(() => undefined);
    return embedded && this.#meaningOf(embedded);
  }

  /** Settles when this process has nothing left to embed. */
  caughtUp(): Promise<void> {
    return this.model.indexerOf(this.#shared).wake();
  }

  #meaningOf({ vector, unrelated, fluency, model }: QueryVector & { model: string }): Meaning {
    const { store } = this;
    const asked = { company: store.company, model, vector };
    const { vectors } = store.database;
    const scaled = ({ id, similarity }: Neighbour): [number, number] => [
      id,
      (similarity - unrelated) / (1 - unrelated),
    ];
    return {
      trust: fluency,
      nearest: async (among) => new Map((await vectors.nearest(this.#shared.db, asked, among)).map(scaled)),
      closeness: async (ids) => new Map((await vectors.similarities(this.#shared.db, asked, ids)).map(scaled)),
      pending: () => countUnembedded(store, model),
    };
  }

  /** Also starts on whatever is pending, such as what another process imported. */
  async status(): Promise<SemanticStatus> {
    const { model } = this;
    const pending = await this.#pending();
    if (pending > 0) this.indexSoon();
    const status = { pending_embeddings: pending, embedding_model: model.name };
    const { failure, progress } = model;
    if (progress) {
      const total = progress.total ? ` of ${(progress.total / 1e6).toFixed(1)}` : '';
      const semantic_detail = `Downloading the model: ${(progress.done / 1e6).toFixed(1)}${total} MB.`;
      return { semantic: 'loading', ...status, semantic_detail };
    }
    if (failure) {
      return { semantic: 'unavailable', ...status, semantic_detail: failure.message, semantic_error: failure.toJSON() };
    }
    if (model.hasRun || (model.isLocal && pending === 0)) return { semantic: 'ready', ...status };
    const download = pending > 0 ? 'Downloading the model.' : 'The model will be downloaded when something is stored.';
    return { semantic: 'loading', ...status, semantic_detail: model.isLocal ? 'Loading the model.' : download };
  }

  async #pending(): Promise<number> {
    const { store, model } = this;
    const files = model.isLocal ? await model.files().catch(() => undefined) : undefined;
    if (!files) return (await spacesOf(store, ALL_DOMAINS)).reduce((sum, { chunks }) => sum + chunks, 0);
    return countUnembedded(store, files.key);
  }
}

export function semanticCheck(status: SemanticStatus): Check {
  const { semantic, embedding_model, pending_embeddings, semantic_detail, semantic_error } = status;
  const name = 'Semantic recall';
  if (semantic === 'off') return { name, status: 'ok', detail: 'Off: recall goes by keywords.' };
  if (semantic_error) {
    return { name, status: 'warn', detail: `${semantic_error.message} Keyword recall works.`, fix: semantic_error.fix };
  }
  const backlog = pending_embeddings > 0 && `${pending_embeddings.toLocaleString('en')} passages are left to index.`;
  return { name, status: 'ok', detail: [`${embedding_model}.`, semantic_detail, backlog].filter(Boolean).join(' ') };
}
