import type * as z from 'zod';
import { AppError } from '../../base/errors.ts';
import type { NewMemory } from '../memories/remember.ts';
import type { Store } from '../store/store.ts';

export type Counted = 'memories' | 'links' | 'facts' | 'docs';

/** What one row of a file asks for. `apply` says whether it added anything. Steps with one `partOf` count once. */
export type Step =
  | { domain: string; memory: NewMemory }
  | { counts: Counted | undefined; partOf?: string; size?: number; apply(store: Store): Promise<boolean> };

/** One row. `steps` throws an `AppError` if the row is bad. */
export type Entry = { file?: string; line?: number; steps(): Step[] };

export type ImportContext = {
  /** For rows that name none. */
  domain: string;
  provenance: Pick<NewMemory, 'created_at' | 'created_by' | 'client'>;
  /** Our field's name, and the file's own name for it. */
  columns: Record<string, string>;
  ignoredColumns: Set<string>;
  /** The ids of exported memories that this brain already held under another id. */
  renamed: Map<string, string>;
  /** Counts bytes of a file, or files of a folder. */
  onRead(count: number): void;
};

export const badRow = (message: string): AppError =>
  new AppError('import.bad-row', message, 'Correct it and import again.');

export const badEntry = (place: Pick<Entry, 'file' | 'line'>, error: unknown): Entry => ({
  ...place,
  steps() {
    throw error;
  },
});

export function parseRow<Schema extends z.ZodType>(schema: Schema, row: unknown, name = 'the row'): z.output<Schema> {
  const { data, error } = schema.safeParse(row);
  if (!error) return data;
  const problems = error.issues.slice(0, 3).map(({ path, message }) => `${path.join('.') || name}: ${message}`);
  throw badRow(`${problems.join('; ').slice(0, 400)}.`);
}
