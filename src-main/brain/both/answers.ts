import { jsonBytes } from '../../base/budget.ts';
import { LIST_BUDGET } from '../ask/agenda.ts';
import { type Answer, composed } from '../ask/ask.ts';
import { LEAST_SOURCES, READING_BUDGET } from '../ask/cite.ts';
import type { Citation, Contradiction } from '../ask/compose.ts';
import { seemToDisagree } from '../ask/disagreement.ts';
import { filingOfSource } from '../ask/sources.ts';
import { parseQuery } from '../search/query.ts';
import type { Reference } from '../search/references.ts';
import { aboutAnother } from '../search/rivals.ts';
import { termsOf } from '../text/terms.ts';
import { interleaved, joinedNotes, type Parts, shareSubject, withoutCopies } from './parts.ts';

const PART_NAMES = ["The team's brain", 'Private', 'Queued'];

/** So many of each part's citations are shown, however long the others are. */
const ALWAYS_SHOWN = 2;

/** `place` counts within its part's citations, or within its closest. `earlier` are the notes that it may replace. */
type Entry = { source: Citation; part: number; place: number; convinces: boolean; earlier: Entry[] };

const isCurrentNote = ({ source }: Entry): boolean => source.kind === 'memory' && !source.superseded;

/** A list of what is due or has changed. */
const isAList = (part?: Answer): boolean => Boolean(part?.answered && part.summary);

/** Any other answer only points to its quotes, and can be composed anew. */
const hasOwnWords = (part?: Answer): boolean => isAList(part) || Boolean(part?.answered && part.worded_by);

function entriesOf(answer: Answer | undefined, part: number): Entry[] {
  const entries = [answer?.citations ?? [], answer?.closest ?? []].flatMap((sources, list) =>
    sources.map((source, place): Entry => ({ source, part, place, convinces: list === 0, earlier: [] })),
  );
  for (const entry of entries)
    entry.earlier = entries.filter(({ source }) => entry.source.may_replace?.includes(source.n));
  return entries;
}

/** One brain may hold the ticket that is asked for, and the other only tickets like it. */
function aboutOtherReferences(entries: Entry[], references: Reference[]): Entry[] {
  const texts = entries.map((entry) => ({ entry, terms: termsOf(entry.source.quote).join(' ') }));
  return texts.filter(aboutAnother(references, texts)).map(({ entry }) => entry);
}

/** Finds the versions of one note in different parts. As within a brain, they convince together. */
function linkVersions(entries: Entry[]): void {
  const notes = entries.filter(isCurrentNote);
  for (const later of notes) {
    for (const other of notes) {
      if (other.part === later.part || other.source.date >= later.source.date) continue;
      if (!shareSubject(later.source.quote, other.source.quote)) continue;
      later.earlier.push(other);
      later.convinces = other.convinces = later.convinces || other.convinces;
    }
  }
}

/** Each brain gives its own latest edition, and only one of those is the latest. */
function dropEarlierEditions(entries: Entry[]): void {
  const editions = entries.flatMap((entry) => {
    const filing = entry.convinces ? filingOfSource(entry.source) : undefined;
    // The same minutes may be filed in folders of different names.
    return filing?.period ? { entry, name: filing.name || filing.series, start: filing.period.start } : [];
  });
  const now = new Date().toISOString();
  for (const { entry, name, start } of editions) {
    const later = editions.filter((other) => other.name === name && other.start > start && other.start <= now);
    if (later.some((other) => other.entry.part !== entry.part)) entry.convinces = false;
  }
}

/** The parts take turns, each in its own order, and a note is moved up to stand before those that it may replace. */
function inOrder(lists: Entry[][]): Entry[] {
  const turns = interleaved(lists, (entry, other) => entry.place < other.place);
  const ordered = new Set<Entry>();
  function add(entry: Entry): void {
    const later = turns.filter((other) => other.earlier.includes(entry) && !ordered.has(other));
    for (const other of later.sort((a, b) => b.source.date.localeCompare(a.source.date))) add(other);
    ordered.add(entry);
  }
  turns.forEach(add);
  return [...ordered];
}

/** No more than one brain's answer would hold, but for what must stay. */
function withinReadingBudget(entries: Entry[], budget: number, stays: (entry: Entry) => boolean): Entry[] {
  const isNeeded = (entry: Entry): boolean => stays(entry) || entry.earlier.some(stays);
  let used = entries.filter(isNeeded).reduce((sum, { source }) => sum + jsonBytes(source), 0);
  return entries.filter((entry, at) => {
    if (isNeeded(entry)) return true;
    used += jsonBytes(entry.source);
    return used <= budget || at < LEAST_SOURCES;
  });
}

function contradictionsAmong(cited: Entry[], parts: Parts<Answer>, question: string): Contradiction[] {
  return cited.flatMap((a, first) =>
    cited.slice(first + 1).flatMap((b, offset): Contradiction[] => {
      const between: [number, number] = [first + 1, first + offset + 2];
      if (a.part !== b.part) {
        const differ = [a, b].every(isCurrentNote) && seemToDisagree(a.source.quote, b.source.quote, question);
        return differ ? [{ between, certain: false }] : [];
      }
      const known = parts[a.part]?.contradictions?.find((one) =>
        [a, b].every(({ source }) => one.between.includes(source.n)),
      );
      return known ? [{ between, certain: known.certain }] : [];
    }),
  );
}

/** The parts' own words, with the new numbers. A mark whose source is not shown goes, with its comma. */
function ownWords(parts: Parts<Answer>, shown: Entry[], numberOf: (part: number, n: number) => number): string {
  const lines = parts.flatMap((answer, part) => {
    const cited = shown.flatMap((entry, at) => (entry.part === part && entry.convinces ? `[${at + 1}]` : []));
    if (!answer || !hasOwnWords(answer))
      return cited.length > 0 ? `${PART_NAMES[part]}: read ${cited.join(', ')}.` : [];
    const text = answer.answer.replace(/(, )?\[(\d+)\]/g, (_, comma = '', n) => {
      const now = numberOf(part, Number(n));
      return now > 0 ? `${comma}[${now}]` : '';
    });
    return `${PART_NAMES[part]}: ${text}`;
  });
  return lines.join('\n');
}

export async function mergeAnswers(parts: Parts<Answer>, { question }: { question: string }): Promise<Answer> {
  const all = parts.map(entriesOf);
  const lists = withoutCopies(all, ({ source }) => source.quote);
  const notes = joinedNotes(parts.map((part) => part?.note));
  const speaking = parts.filter((_, at) => lists[at]?.length);

  if (speaking.length < 2) return { ...((speaking[0] ?? parts.find(Boolean)) as Answer), ...notes };

  const isWorded = parts.some(hasOwnWords);
  const isList = parts.some(isAList);
  const query = await parseQuery(question, []);
  const others = isWorded ? [] : aboutOtherReferences(lists.flat(), query.references);
  for (const entry of others) entry.convinces = false;
  // Monday's and Friday's report are both due, however alike.
  if (!isList) linkVersions(lists.flat().filter((entry) => !others.includes(entry)));
  if (query.latest && !query.period && !isWorded) dropEarlierEditions(lists.flat());
  const ordered = [true, false].flatMap((wanted) =>
    inOrder(lists.map((list) => list.filter(({ convinces }) => convinces === wanted))),
  );
  const stays = ({ part, place, convinces }: Entry): boolean =>
    convinces && (place < ALWAYS_SHOWN || Boolean(parts[part]?.worded_by));
  const shown = withinReadingBudget(ordered, isList ? LIST_BUDGET : READING_BUDGET, stays);

  const numbered = shown.map(({ source: { may_replace: _, ...source }, earlier }, at): Citation => {
    const may_replace = shown.flatMap((other, place) => (earlier.includes(other) ? place + 1 : []));
    return { ...source, n: at + 1, ...(may_replace.length > 0 && { may_replace }) };
  });
  function numberOf(part: number, n: number): number {
    const quote = all[part]?.find(({ source }) => source.n === n)?.source;
    const exact = shown.findIndex(({ source }) => source === quote);
    return (exact === -1 ? shown.findIndex(({ source }) => source.quote === quote?.quote) : exact) + 1;
  }
  const cited = shown.filter(({ convinces }) => convinces);
  const [citations, closest] = [numbered.slice(0, cited.length), numbered.slice(cited.length)];
  const wording = isWorded ? ownWords(parts, shown, numberOf) : undefined;
  if (wording && isList) {
    const more = shown.length < ordered.length && 'Not all fit. brain_list has the rest.';
    const summary = parts
      .flatMap((part, at) => (isAList(part) ? `${PART_NAMES[at]}: ${part?.summary}` : []))
      .join('\n');
    return { answered: true, answer: wording, summary, citations, ...joinedNotes([notes.note, more]) };
  }
  const contradictions = contradictionsAmong(cited, parts, question);
  const answer = composed({ citations, closest, contradictions }, question, query, wording);
  // A worded part has said already what it knows of its own sources' times.
  const lines = [...new Set(answer.answer.split('\n'))].join('\n');
  const worded_by = parts[0]?.worded_by;
  return { ...answer, answer: lines, ...(worded_by && { worded_by }), ...notes };
}
