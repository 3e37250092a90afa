// A ruling is a note, so that recall finds it and forgetting erases it, with a row that says what was ruled on which
// task. The gate reads only the row: correcting the note lifts no veto.
import { hash } from 'node:crypto';
import { sql } from 'kysely';
import { textWithinBudget, withinBudget } from '../../base/budget.ts';
import { AppError } from '../../base/errors.ts';
import type { Brain } from '../brain.ts';
import { type Provenance, withoutNulls } from '../fields.ts';
import { findMemory } from '../memories/memory.ts';
import { remember } from '../memories/remember.ts';
import { refreshPairs } from '../review/pairs.ts';
import { openingOf } from '../search/resemblance.ts';
import { type Hit, search } from '../search/search.ts';
import { ALL_DOMAINS } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import { wordsOf } from '../text/terms.ts';
import type { RulingDetails } from './fields.ts';

const TASK_BUDGET = 2_000;
const REASONING_BUDGET = 3_000;
const MAX_LISTED = 100;
const MAX_READ = 500;
export const MAX_ALIKE = 4;
export const MAX_VETOED = 40;

/** A like task holds this share of the asked one's words, or is this close in meaning. */
export const ALIKE = { coverage: 0.4, closeness: 0.3 };

const HEADLINES = { approve: 'approved', conditions: 'approved with conditions', veto: 'vetoed' };

/** `task_key` is the same for two rulings on the same task. */
export type Ruling = RulingDetails & { id: string; task: string; task_key: string; date: string; created_by?: string };

/**
 * `rulings` are on this task and on like ones. `vetoed` are on other tasks that were ever vetoed, the nearest first, however
 * far: no threshold knows a plan in other words as well as the caller does. An override counts too, since the veto that it
 * lifts may be in another brain.
 */
export type RulingsFound = { task_key: string; rulings: Ruling[]; vetoed: Ruling[] };

const OPENINGS = [
  'please',
  "let's",
  '(?:should|shall|can|could|may) (?:we|i)',
  "(?:we|i)(?: want| plan| intend| would like|'d like) to",
  '(?:is it (?:ok|okay|fine|allowed)|are we allowed|am i allowed) (?:for (?:us|me) to|to|if we|if i)',
];
const ASKING = new RegExp(`^(?:(?:${OPENINGS.join('|')}) )+`);

/** Case, accents, punctuation, articles and an opening such as "should we" do not make another task. */
export function taskKey(task: string): string {
  const words = wordsOf(task)
    .join(' ')
    .replace(ASKING, '')
    .replace(/\b(?:an?|the) /g, '');
  return hash('sha256', words || task.trim(), 'base64url').slice(0, 22);
}

function noteOf(task: string, reasoning: string, details: RulingDetails): string {
  return [
    // The briefing shows only a note's start.
    `${details.blocked ? 'Not cleared, as an earlier veto stood, though ' : ''}Compliance ${HEADLINES[details.ruling]}: ${task}`,
    details.override_reason && `This overrides an earlier veto. Reason: ${details.override_reason}`,
    details.conditions.map(({ text }) => `Condition: ${text}`).join('\n'),
    textWithinBudget(reasoning, REASONING_BUDGET),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Makes a stored note a ruling. Call it in a transaction. False if it was one already. */
export async function insertRuling(
  store: Store,
  id: string,
  { task, task_key, details }: { task: string; task_key: string; details: RulingDetails },
): Promise<boolean> {
  const { seq, domain } = await findMemory(store, id);
  const added = await store
    .insert('rulings', [{ memory_seq: seq, domain, task, task_key, details: JSON.stringify(details) }])
    .onConflict((conflict) => conflict.doNothing())
    .returning('memory_seq')
    .execute();
  await refreshPairs(store, [seq]);
  return added.length > 0;
}

export async function recordRuling(
  store: Store,
  domain: string,
  { id: given, task: whole, reasoning, ...details }: RulingDetails & { id?: string; task: string; reasoning: string },
  provenance: Provenance,
): Promise<{ id: string }> {
  const task = textWithinBudget(whole.trim(), TASK_BUDGET);
  const note = { content: noteOf(task, reasoning, details), tags: ['ruling'], occurred_at: provenance.created_at };
  const { id } = await remember(store, domain, { ...note, ...provenance, id: given }, (store, id) =>
    insertRuling(store, id, { task, task_key: taskKey(whole), details }),
  );
  return { id };
}

export const selectRulings = (store: Store) =>
  store
    .select('rulings')
    .innerJoin('memories', 'seq', 'memory_seq')
    .select(['seq', 'id', 'task', 'task_key', 'details', 'created_at as date', 'created_by']);

async function latest(query: ReturnType<typeof selectRulings>, limit = MAX_LISTED): Promise<Ruling[]> {
  const rows = await query.orderBy('memory_seq', 'desc').limit(limit).execute();
  return rows.map(({ seq: _, details, ...row }) => ({ ...withoutNulls(row), ...JSON.parse(details) }));
}

/** Latest first, in every domain. */
export async function listRulings(
  store: Store,
  offset = 0,
  task_key?: string,
): Promise<{ rulings: Ruling[]; next_cursor?: string }> {
  const all = task_key ? selectRulings(store).where('task_key', '=', task_key) : selectRulings(store);
  const found = await latest(all.offset(offset), MAX_LISTED + 1);
  const rulings = withinBudget(found.slice(0, MAX_LISTED));
  return { rulings, ...(found.length > rulings.length && { next_cursor: String(offset + rulings.length) }) };
}

const onOtherTasks = (store: Store, task_key: string) =>
  store.select('rulings').select('memory_seq').where('task_key', '<>', task_key);

type Chosen = ReturnType<typeof onOtherTasks>;

async function nearest(brain: Brain, task: string, among: Chosen, limit: number): Promise<Hit[]> {
  if (!(await among.limit(1).executeTakeFirst())) return [];
  const only = sql<boolean>`chunks.item in ${among}`;
  const scope = { domain: ALL_DOMAINS, includeSuperseded: true, only };
  return (await search(brain, { ...scope, query: openingOf(task), kinds: ['memory'], limit })).hits;
}

/** Every ruling on the tasks of these rulings, in their order. Whether a veto stands depends on the others. */
async function onTasksOf(store: Store, seqs: number[]): Promise<Ruling[]> {
  if (seqs.length === 0) return [];
  const rows = await store
    .select('rulings')
    .select(['memory_seq', 'task_key'])
    .where('memory_seq', 'in', seqs)
    .execute();
  const keys = seqs.flatMap((seq) => rows.find(({ memory_seq }) => memory_seq === seq)?.task_key ?? []);
  return onTasks(keys, await latest(selectRulings(store).where('task_key', 'in', keys), MAX_READ));
}

export const onTasks = (keys: string[], rulings: Ruling[]): Ruling[] =>
  [...new Set(keys)].flatMap((key) => rulings.filter(({ task_key }) => task_key === key));

/** Looks in every domain: a veto holds whichever client asks. */
export async function rulingsOn(brain: Brain, task: string): Promise<RulingsFound> {
  const { store } = brain;
  const task_key = taskKey(task);
  const others = onOtherTasks(store, task_key);
  const same = await latest(selectRulings(store).where('task_key', '=', task_key), MAX_READ);
  const alike = (await nearest(brain, task, others, MAX_ALIKE))
    .filter(({ coverage, closeness }) => coverage >= ALIKE.coverage || closeness >= ALIKE.closeness)
    .map(({ candidate }) => candidate.item);

  const vetoes = others.where(sql<boolean>`(details like '%"ruling":"veto"%' or details like '%"overrides":["%')`);
  const nearestVetoes = (await nearest(brain, task, vetoes, MAX_VETOED)).map(({ candidate }) => candidate.item);
  const latestVetoes = await vetoes.orderBy('memory_seq', 'desc').limit(MAX_VETOED).execute();
  const vetoed = new Set([...nearestVetoes, ...latestVetoes.map(({ memory_seq }) => memory_seq)]);
  return {
    task_key,
    rulings: [...same, ...(await onTasksOf(store, alike))],
    vetoed: await onTasksOf(store, [...vetoed].slice(0, MAX_VETOED)),
  };
}

/** Marks one condition as met, or as open again. `condition` counts from 0. */
export function markCondition(store: Store, id: string, condition: number, met: boolean): Promise<{ met: boolean }> {
  return store.write(async (store) => {
    const row = await selectRulings(store).where('id', '=', id).executeTakeFirst();
    const details: RulingDetails | undefined = row && JSON.parse(row.details);
    const marked = details?.conditions[condition];
    if (!row || !marked)
      throw new AppError(
        'ruling.not-found',
        'That ruling or condition is not in this brain.',
        'List the rulings again.',
      );
    marked.met_at = met ? new Date().toISOString() : undefined;
    await store
      .update('rulings')
      .set({ details: JSON.stringify(details) })
      .where('memory_seq', '=', row.seq)
      .execute();
    return { met };
  });
}
