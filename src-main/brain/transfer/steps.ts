import type * as z from 'zod';
import { AppError } from '../../base/errors.ts';
import type { NewMemory } from '../memories/remember.ts';
import type { Store } from '../store/store.ts';
import type { DateOrder, OrdersSeen } from './date-order.ts';

export type Counted = 'memories' | 'links' | 'facts' | 'docs';

/** What one row of a file asks for. `apply` says whether it added anything. Steps with one `partOf` count once. */
export type Step =
  | { domain: string; memory: NewMemory }
  | { counts: Counted | undefined; partOf?: string; size?: number; apply(store: Store): Promise<boolean> };

/** One row. `steps` throws an `AppError` if the row is bad. */
export type Entry = { line?: number; steps(): Step[] };

export type ImportContext = {
  /** The restricted domains of the company that is imported into. The local brain has no such list. */
  restricted?: string[];
  /** For rows that name none. */
  domain: string;
  provenance: Pick<NewMemory, 'created_at' | 'created_by' | 'client'>;
  /** Our field's name, and the file's own name for it. */
  columns: Record<string, string>;
  /** How the user says that 4/2/2025 is read, and what the file's other dates show, once they have been looked at. */
  dateOrder?: DateOrder;
  ordersSeen?: OrdersSeen;
  /** Set while the file is read for its dates alone. */
  noting?: OrdersSeen;
  ignoredColumns: Set<string>;
  /** The ids of exported memories that this brain already held under another id. */
  renamed: Map<string, string>;
  /** Counts bytes. */
  onRead(count: number): void;
};

export class OrderNeeded extends Error {}

export const badRow = (message: string): AppError =>
  new AppError('import.bad-row', message, 'Correct it and import again.');

export const badEntry = (place: Pick<Entry, 'line'>, error: unknown): Entry => ({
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
