import type { Kysely, RawBuilder } from 'kysely';
import type { BrainTables } from './tables.ts';

export type Db = Kysely<BrainTables>;

/** A chunk as the keyword index sees it. `terms` are separated by spaces. */
export type IndexEntry = { id: number; space: number; terms: string };

/** Asks for chunks of these spaces that hold all these terms. It is quickest with the rarest term first. */
export type TermQuery = { spaces: number[]; terms: string[] };

export type KeywordIndex = {
  add(db: Db, entries: IndexEntry[]): Promise<void>;
  remove(db: Db, entries: IndexEntry[]): Promise<void>;
  /**
   * For each query, the ids of matching chunks, highest first, at most `limit` of them.
   * `only` is a condition on a `chunks` row, and applies before the limit.
   */
  find(db: Db, queries: TermQuery[], limit: number, only?: RawBuilder<boolean>): Promise<number[][]>;
};

/** Which chunks a search may return. It applies before any limit. */
export type ChunkFilter = {
  /** A condition on a `chunks` row. */
  only?: RawBuilder<boolean>;
  /** Terms that every chunk which meets `only` holds, so that the keyword index can rule out the rest cheaply. */
  holding?: string[];
};

type VectorEntry = { chunk: number; space: number; vector: Float32Array };

/** Vectors have length 1, and are only ever compared with those of the same `model`. */
export type VectorQuery = { company: string; model: string; vector: Float32Array };

/** A chunk's id, and the cosine between its vector and the query's. */
export type Neighbour = { id: number; similarity: number };

export type VectorScope = ChunkFilter & { spaces: number[]; limit: number };

export type VectorSearch = {
  /** Runs in a write. A chunk that has a vector of this model keeps it. */
  add(db: Db, company: string, model: string, entries: VectorEntry[]): Promise<void>;
  /** Best first. */
  nearest(db: Db, query: VectorQuery, among: VectorScope): Promise<Neighbour[]>;
  /** For those of the chunks that have a vector. */
  similarities(db: Db, query: VectorQuery, ids: number[]): Promise<Neighbour[]>;
};

/**
 * `pending` until deleted text has been wiped from SQLite's files. PostgreSQL overwrites deleted rows in its
 * own time, which is `left-to-database`.
 */
export type Erasure = 'done' | 'pending' | 'left-to-database';

/** `long` keeps a write's statements off the calling thread. Set it if their number or size grows with the input. */
export type WriteOptions = { long?: boolean };

/** All that differs between SQLite and PostgreSQL. The rest of the brain is written once, on `db`. */
export type BrainDatabase = {
  backend: 'sqlite' | 'postgresql';
  /** The database file, where there is one. */
  path?: string;
  db: Db;
  /** For reads that can take long, where `db` would run them on the calling thread. */
  longDb?: Db;
  keywords: KeywordIndex;
  vectors: VectorSearch;
  /** A transaction that no other write of this company overlaps, and that is on disk when it returns. */
  write<Value>(company: string, work: (transaction: Db) => Promise<Value>, options?: WriteOptions): Promise<Value>;
  /** A write whose deleted text must also leave the files. `work` is run again on any backup. */
  erase<Value>(company: string, work: (transaction: Db) => Promise<Value>): Promise<{ value: Value; erasure: Erasure }>;
  /** True while an erasure is `pending`. */
  isErasing?(): boolean;
  close(): Promise<void>;
};
