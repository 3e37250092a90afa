import { jsonBytes, REPLY_BUDGET } from '../../base/budget.ts';
import { overlap } from '../../base/dates.ts';
import type { Candidate } from '../search/candidates.ts';
import type { Query } from '../search/query.ts';
import type { Store } from '../store/store.ts';
import type { Choice } from './choose.ts';
import type { Citation, Contradiction } from './compose.ts';
import { seemToDisagree } from './disagreement.ts';
import { contradictionsOf, filingOfSource, type Source, sourcesOf } from './sources.ts';

/** In characters. A model reads this much in every answer, and each passage more finds fewer answers than the last. */
export const READING_BUDGET = 4_950;
export const LEAST_SOURCES = 5;
const MAX_CONTRADICTING = 2;
/** In bytes. Cited sources past this bring no contradicting notes, so that `closest` still fits in the reply. */
const CITED_BUDGET = REPLY_BUDGET / 2;

export const ABOUT_EARLIER_TIMES = /\b(before|previous(ly)?|former(ly)?|earlier|original(ly)?|history|used to)\b/i;
const IN_PAST_TENSE = /\b(was|were|did|ever)\b/i;

type Shown = { source: Source; choice: Choice };

export type Cited = { citations: Citation[]; closest: Citation[]; contradictions: Contradiction[] };

/** What has ended or been corrected is left out, unless the question is about its time or nothing else is known. */
function preferCurrent(all: Shown[], question: string, { period }: Query): Shown[] {
  const looksBack = ABOUT_EARLIER_TIMES.test(question);
  const pastEnd = period && period.end < new Date().toISOString() ? period.end : '';
  const notes = all.filter(({ source }) => !source.superseded || looksBack || source.date <= pastEnd);
  const holds = ({ source: { kind, current, valid_from = '', valid_to } }: Shown): boolean =>
    kind !== 'fact' ||
    (period && (current || valid_to) ? valid_from <= period.end && (valid_to ?? '9999') > period.start : !!current);
  const current = notes.filter(holds);
  const wantsEnded =
    !current.some(({ choice }) => choice.convinces) || (!period && (looksBack || IN_PAST_TENSE.test(question)));
  return wantsEnded ? [...current, ...notes.filter((shown) => !holds(shown))] : current;
}

/** The leading sources that fit, with each text once. A fact that ended differs from one that holds in the same words. */
function withinReadingBudget(all: Shown[]): Shown[] {
  const distinct = new Map<string, Shown>();
  let used = 0;
  for (const shown of all) {
    const { id, quote, current } = shown.source;
    const key = `${current} ${quote}`;
    if (distinct.has(key) || (id && [...distinct.values()].some(({ source }) => source.id === id))) continue;
    used += JSON.stringify(shown.source).length;
    if (used > READING_BUDGET && distinct.size >= LEAST_SOURCES && !shown.choice.stays) continue;
    distinct.set(key, shown);
  }
  return [...distinct.values()];
}

/** Adds the notes that are linked as contradicting a cited one, so that no side is shown alone. */
async function withContradicting(store: Store, cited: Source[]): Promise<{ all: Source[]; pairs: [Source, Source][] }> {
  const all = [...cited];
  const pairs: [Source, Source][] = [];
  for (const source of cited.filter(({ kind }) => kind === 'memory')) {
    for (const other of await contradictionsOf(store, source.id ?? '', MAX_CONTRADICTING)) {
      const known = all.find(({ id }) => id === other.id);
      if (!known && jsonBytes(all) > CITED_BUDGET) continue;
      if (!known) all.push(other);
      pairs.push([source, known ?? other]);
    }
  }
  return { all, pairs };
}

/** Each month's report has other figures, and none is wrong. */
function areEditions(a: Source, b: Source): boolean {
  const [ours, theirs] = [a, b].map(filingOfSource);
  return Boolean(
    ours?.period && theirs?.period && ours.series === theirs.series && !overlap(ours.period, theirs.period),
  );
}

function contradictionsAmong(sources: Source[], linked: [Source, Source][], question: string): Contradiction[] {
  const mayDiffer = ({ kind, superseded }: Source): boolean => kind !== 'fact' && !superseded;
  return sources.flatMap((a, first) =>
    sources.flatMap((b, second): Contradiction[] => {
      if (second <= first) return [];
      const certain = linked.some((pair) => pair.includes(a) && pair.includes(b));
      const differ =
        certain || (mayDiffer(a) && mayDiffer(b) && seemToDisagree(a.quote, b.quote, question) && !areEditions(a, b));
      return differ ? [{ between: [first + 1, second + 1], certain }] : [];
    }),
  );
}

/** Reads and numbers the chosen sources: those that convince, then the rest. */
export async function cite(store: Store, choices: Choice[], question: string, query: Query): Promise<Cited> {
  const read: Shown[] = [];
  for (const choice of choices)
    for (const source of await sourcesOf(store, choice.candidate)) read.push({ source, choice });
  const shown = withinReadingBudget(preferCurrent(read, question, query));
  const convincing = shown.flatMap(({ source, choice }) => (choice.convinces ? source : []));
  const { all: cited, pairs } = await withContradicting(store, convincing);
  const others = shown.flatMap(({ source, choice }) =>
    choice.convinces || cited.some(({ id }) => id && id === source.id) ? [] : source,
  );

  const ordered = [...cited, ...others];
  const choiceOf = (source: Source): Choice | undefined => shown.find((one) => one.source === source)?.choice;
  const numbered = ordered.map((source, at): Citation => {
    const choice = choiceOf(source);
    const may_replace = ordered.flatMap((other, place) => {
      const isIt = ({ id, memory_id }: Candidate): boolean =>
        other.kind === 'doc' ? id === choiceOf(other)?.candidate.id : place > at && memory_id === other.id;
      return choice?.earlier.some(isIt) ? place + 1 : [];
    });
    const isBest = choice?.isOvertaken && choice.candidate.memory_id === source.id;
    return {
      n: at + 1,
      ...source,
      ...(may_replace.length > 0 && { may_replace }),
      ...(isBest && { best_match: true }),
    };
  });
  return {
    citations: numbered.slice(0, cited.length),
    closest: numbered.slice(cited.length),
    contradictions: contradictionsAmong(cited, pairs, question),
  };
}
