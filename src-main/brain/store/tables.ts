import type { Generated } from 'kysely';
import type { Provenance } from '../fields.ts';

/** What the search index holds passages of. */
export type Kind = 'memory' | 'doc' | 'fact';

export const RELATIONS = ['related', 'supersedes', 'contradicts', 'extends'] as const;
export type Relation = (typeof RELATIONS)[number];

/** A lane is a queue of chunks that wait to be embedded, in the order of their ids. The fresh lane goes first. */
export const LANES = { fresh: 1, backlog: 0 };

/** `seq` and `id` numbers are never reused. Times are ISO 8601 in UTC, so they sort as text. Flags are 0 or 1. */
type Row<Columns> = { company: string } & Columns;

export type BrainTables = {
  /** One kind of record in one domain, with running totals so that counting costs nothing. */
  spaces: Row<{ id: Generated<number>; domain: string; kind: Kind; items: number; chunks: number; terms: number }>;
  /** `item` is the `seq` of a memory, doc or fact. Chunks of one `thread` are neighbours by `position`. */
  chunks: Row<{
    id: Generated<number>;
    space: number;
    item: number;
    thread: string | null;
    position: number;
    terms: string;
    text: string;
    lane: number;
    /** The next three are for a doc's passage. `plain` is its title, headings and words without markup. */
    plain: string | null;
    heading: string | null;
    table_header: string | null;
    /** Where a passage of a PDF begins. */
    page: number | null;
  }>;
  /** The last chunk of a lane that a model has read. One that it could not read has no vector. */
  index_progress: Row<{ model: string; lane: number; chunk: number }>;
  /** Docs whose chunks are still cut in an earlier way. */
  docs_to_recut: Row<{ doc_seq: number }>;
  /** A rebuildable index. `model` is a hash of the model's files; each database keeps `vector` in its own form. */
  vectors: Row<{ chunk: number; model: string; space: number; vector: unknown }>;
  /** The one process that is embedding a company's chunks with a model. */
  index_leases: Row<{ model: string; holder: string; expires_at: string }>;
  memories: Row<
    Provenance & {
      seq: Generated<number>;
      id: string;
      domain: string;
      hash: string;
      tier: number;
      superseded: number;
      /** When it was superseded, if the correction has since been forgotten. */
      retired_at: string | null;
      author: string | null;
      author_key: string | null;
      source: string | null;
      occurred_at: string | null;
      /** A day, in no time zone. It makes the memory a commitment, which is open until superseded or done. */
      due: string | null;
      owner: string | null;
      done_at: string | null;
      /** A JSON list, and the same tags folded, each between line breaks. */
      tags: string;
      tag_keys: string;
      accented: string;
      metadata: string | null;
      content: string;
    }
  >;
  /** Notes that may conflict or repeat, in the order of storing. */
  review_pairs: Row<{ domain: string; older_seq: number; newer_seq: number; waiting: Generated<number> }>;
  /** Notes that were stored without a look for pairs. */
  memories_to_compare: Row<{ domain: string; memory_seq: number }>;
  /** The notes that are Compliance rulings. `details` is JSON. */
  rulings: Row<{ domain: string; memory_seq: number; task_key: string; task: string; details: string }>;
  links: Row<{ from_seq: number; to_seq: number; relation: Relation; created_by: string | null }>;
  facts: Row<
    Provenance & {
      seq: Generated<number>;
      id: string;
      domain: string;
      subject: string;
      predicate: string;
      object: string;
      subject_key: string;
      predicate_key: string;
      object_key: string;
      triple_key: string;
      /** The time that orders it in a timeline. */
      place: string;
      /** When it replaced the other values, if it was asked to. */
      replaces_from: string | null;
      /** The id of the fact that replaced it, and the end that it had until then. */
      ended_by: string | null;
      valid_to_before: string | null;
      valid_from: string | null;
      valid_to: string | null;
      memory_seq: number | null;
    }
  >;
  /** `path_key` compares by code point. */
  docs: Row<{
    seq: Generated<number>;
    domain: string;
    path: string;
    path_key: string;
    title: string | null;
    revision: number;
    updated_at: string;
    /** The file that it came from, as people know it, and that file's own date. */
    origin: string | null;
    date: string | null;
    /** JSON lists. `mentions` are the file's links, as written. */
    tags: string | null;
    aliases: string | null;
    pages: string | null;
    mentions: string | null;
    /** When its file was found gone. It then has no chunks. */
    retired_at: string | null;
  }>;
  doc_revisions: Row<
    Provenance & { doc_seq: number; revision: number; title: string | null; content: string; from_file: number }
  >;
  /** A file that a sync has read to its end. `stamp` changes when the file does; `notes` are JSON, for the report. */
  source_files: Row<{ domain: string; source: string; file: string; stamp: string; notes: string | null }>;
  /** Which doc each part of a file became. */
  source_docs: Row<{
    id: Generated<number>;
    domain: string;
    source: string;
    file: string;
    key: string;
    /** Null once someone has deleted the doc, so that it does not come back by itself. */
    doc_seq: number | null;
    stamp: string;
    /** Of the text last read, and the path key that the doc was then given. */
    hash: string;
    placed: string | null;
    /** The docs that its links lead to, as JSON. */
    targets: Generated<string>;
    /** `edited`: both the file and the doc have changed. `gone`: not seen in the sync under way, and about to be `retired`. */
    state: 'synced' | 'edited' | 'gone' | 'retired';
  }>;
  doc_links: Row<{ from_seq: number; to_seq: number; type: string; created_by: string | null }>;
  /** What has been erased. `ids` is a JSON list, and no column holds their text. */
  erasures: Row<{
    seq: Generated<number>;
    domain: string;
    at: string;
    account: string;
    ids: string;
    memories: number;
    facts: number;
    docs: number;
  }>;
  /** Companies whose keys a migration has outdated. */
  to_rekey: Row<object>;
  /** Where a doc used to be. */
  doc_moves: Row<{ domain: string; path_key: string; doc_seq: number }>;
};
