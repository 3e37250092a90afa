import * as z from 'zod';
import { parseJson } from '../../base/json.ts';
import { domain, memoryFields, optionalDate, optionalLabel } from '../fields.ts';
import { nameKey } from '../text/fold.ts';
import { inOrder, isAmbiguous, noteOrder } from './date-order.ts';
import { badRow, type ImportContext, OrderNeeded, parseRow, type Step } from './steps.ts';

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
// How database consoles write an empty cell.
const EMPTY_CELLS = ['', 'NULL', 'null', '\\N'];
const MAX_REPORTED_COLUMNS = 50;

const rowSchema = z.object({ ...memoryFields, domain, id: optionalLabel(), created_at: optionalDate() });

export const ROW_FIELDS = Object.keys(rowSchema.shape);

/** Which of our fields a file's column holds, whatever its case or spacing. */
export function fieldOf(column: string, { columns }: Pick<ImportContext, 'columns'>): string | undefined {
  const key = nameKey(column);
  const named = Object.keys(columns).find((field) => nameKey(columns[field] ?? '') === key);
  return named ?? (ROW_FIELDS.includes(key) && !(key in columns) ? key : undefined);
}

function json(field: string, text: string): unknown {
  const value = parseJson(text);
  if (value === undefined) throw badRow(`${field}: is not JSON.`);
  return value;
}

/** A JSON list, a PostgreSQL array, or words with commas, semicolons or bars between them. */
function tagList(text: string): unknown {
  if (text.startsWith('[')) return json('tags', text);
  const list = text.replace(/^\{(.*)\}$/s, '$1');
  return [...list.matchAll(/\s*"([^"]*)"|[^,;|]+/g)].map(([plain, quoted]) => quoted ?? plain);
}

function tierIn(text: string): number {
  const tier = Number(text.normalize('NFKC').replace(',', '.'));
  if (Number.isNaN(tier))
    throw badRow(`tier: "${text.slice(0, 60)}" is not a number; write 0 to 3, or leave it empty.`);
  return tier;
}

/** A table holds lists and numbers as text, and may hold a name or a year as a number. */
function typed(field: string, value: unknown): unknown {
  if (typeof value === 'number' && field !== 'tier') return String(value);
  if (typeof value !== 'string' || field === 'content') return value ?? undefined;
  const text = value.trim();
  if (EMPTY_CELLS.includes(text)) return undefined;
  if (field === 'tags') return tagList(text);
  if (field === 'tier') return tierIn(text);
  return field === 'triples' || field === 'metadata' ? json(field, text) : text;
}

function settledDate(field: string, text: string, { dateOrder, ordersSeen, noting }: ImportContext): string {
  if (noting) noteOrder(noting, field, text);
  if (noting || !isAmbiguous(text)) return text;
  if (dateOrder) return inOrder(text, dateOrder);
  if (!ordersSeen) throw new OrderNeeded();
  const [order, other] = ordersSeen.get(field) ?? [];
  if (order && !other) return inOrder(text, order);
  const cause = other ? 'the column has dates in both orders' : 'no other row settles it';
  const fix = 'Choose the order of dates (--date-order dmy or mdy in a terminal).';
  throw badRow(`${field}: "${text.slice(0, 60)}" could be day first or month first, and ${cause}. ${fix}`);
}

function noteIgnored(column: string, { ignoredColumns }: ImportContext): void {
  ignoredColumns.add(ignoredColumns.size < MAX_REPORTED_COLUMNS || ignoredColumns.has(column) ? column : 'and more');
}

/** A row of `brain_remember`'s arguments, or of another brain's table. */
export function memoryRow(cells: [column: string, value: unknown][], context: ImportContext): Step[] {
  const fields: Record<string, unknown> = {};
  for (const [column, value] of cells) {
    const field = fieldOf(column, context);
    if (field && field in fields) throw badRow(`Two columns hold "${field}". Rename or remove one.`);
    if (field) fields[field] = typed(field, value);
    else if (column) noteIgnored(column.slice(0, 100), context);
  }
  for (const field of ['occurred_at', 'created_at', 'due']) {
    if (typeof fields[field] === 'string') fields[field] = settledDate(field, fields[field], context);
  }
  if (fields.content === undefined) {
    throw badRow(
      `There is no "${context.columns.content ?? 'content'}". If the text has another name, choose that column (--column content=NAME in a terminal).`,
    );
  }
  const { domain, id, created_at, ...memory } = parseRow(rowSchema, fields);
  const kept = {
    id: id && UUID.test(id) ? id.toLowerCase() : undefined,
    created_at: created_at ?? context.provenance.created_at,
  };
  // Several times quicker than spreading them, and this runs for every row.
  return [{ domain: domain || context.domain, memory: Object.assign(memory, context.provenance, kept) }];
}
