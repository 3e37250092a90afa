// A doc is rarely edited when what it says changes. The change is in a new version of the file, or in later minutes, a chat or a note.

import type { Filing } from '../../base/dated-names.ts';
import { keyTermsOf, type Query } from '../search/query.ts';
import type { Ranked } from '../search/rank.ts';
import { termsOf } from '../text/terms.ts';
import type { Choice } from './choose.ts';
import { ABOUT_EARLIER_TIMES } from './cite.ts';

/** As shares of the doc's own: a later source scores this well, is this close to the question, or holds this much of it. */
const ON_ITS_SUBJECT = { score: 0.6, closeness: 0.7, coverage: 0.5 };
/** It also has more than this share of the question's words, or a name that the doc has. */
const SHARE_OF_WORDS = 0.35;
/** Editions that score within this share of each other match alike. */
const ALIKE = 0.85;
const HALF_A_YEAR_MS = 183 * 86_400_000;

const MEASURES = ['score', 'closeness', 'coverage'] as const;

/** A capital inside a sentence. An update often names what it ends, and has no word of the question. */
const NAME = /(?<=\p{Ll} )\p{Lu}\p{Ll}{2,}/gu;
const NAMES_A_VERSION = /\b(old|older|archived?|v\d+|version \d+)\b/i;

/** Above 0 if `a` is the newer version of one doc. An old file is often saved again, so its date counts last. */
function byVersion(a: Filing, b: Filing): number {
  if (a.serial !== b.serial) return 0;
  if (a.isOutdated !== b.isOutdated) return a.isOutdated ? -1 : 1;
  if (a.version && b.version) return a.version.localeCompare(b.version, 'en', { numeric: true });
  // A file with no number may be the first version, or the one in use.
  return a.version || b.version ? a.date.localeCompare(b.date) : 0;
}

/** Below 0 if `hit` is an older version or edition of the passage `other`, above 0 if a newer, and 0 if neither. */
function byAge(hit: Ranked, other: Ranked): number {
  const [ours, theirs] = [hit.filing, other.filing];
  if (!ours || ours.series !== theirs?.series) return 0;
  const [start, otherStart] = [ours.period?.start, theirs.period?.start];
  if (!start || !otherStart || start === otherStart) return byVersion(ours, theirs);
  // Editions differ in subject too, so only those that match alike are compared.
  const matchAlike =
    Math.min(hit.score, other.score) >= ALIKE * Math.max(hit.score, other.score) &&
    hit.matched.toSorted().join() === other.matched.toSorted().join();
  const now = new Date().toISOString();
  return matchAlike && start <= now && otherStart <= now ? start.localeCompare(otherStart) : 0;
}

/** This year's price list replaces last year's, but last month's minutes and invoices still hold. */
const isRecord = ({ filing }: Ranked): boolean =>
  Boolean(filing?.period && Date.parse(filing.period.end) - Date.parse(filing.period.start) < HALF_A_YEAR_MS);

const isOfSameEdition = ({ filing: a }: Ranked, { filing: b }: Ranked): boolean =>
  a?.series === b?.series && a?.period?.start === b?.period?.start;

const replaces = (hit: Ranked, old: Ranked): boolean =>
  byAge(hit, old) > 0 && (!isRecord(old) || isOfSameEdition(hit, old));

/** When it was said. A file with no date in its name has only its last save, which is no sign of news. */
function saidAt(hit: Ranked): string {
  const { kind, superseded, date } = hit.candidate;
  if (kind === 'memory') return (!superseded && date) || '';
  return (isRecord(hit) && hit.filing?.date) || '';
}

/** A passage's terms, without the sentences that other editions have too, such as "The chair opened the meeting". */
function newsIn(passage: Ranked, hits: Ranked[]): string[] {
  const { candidate, filing } = passage;
  const others = hits.filter((hit) => filing && hit.filing?.series === filing.series && !isOfSameEdition(hit, passage));
  const sentences = candidate.text.split(/\n|(?<=[.!?]) /);
  return termsOf(sentences.filter((one) => !others.some((hit) => hit.candidate.text.includes(one))).join(' '));
}

/** Of the later sources on a doc's subject, the best and the latest. */
function updatesOf(doc: Ranked, hits: Ranked[], query: Query): Ranked[] {
  const asked = keyTermsOf(query);
  const names = termsOf(doc.candidate.text.match(NAME)?.join(' ') ?? '');
  function isOnSubject(hit: Ranked): boolean {
    const news = newsIn(hit, hits);
    const held = asked.filter((term) => news.includes(term));
    // A record of one time is seldom changed, and one invoice has most words of another.
    if (isRecord(doc))
      return held.length > 0 && asked.every((term) => held.includes(term) || !doc.matched.includes(term));
    return held.length > SHARE_OF_WORDS * asked.length || names.some((name) => news.includes(name));
  }
  const later = hits.filter(
    (hit) =>
      saidAt(hit) > (doc.filing?.date ?? '') &&
      byAge(hit, doc) === 0 &&
      !isOfSameEdition(hit, doc) &&
      MEASURES.some((measure) => hit[measure] > ON_ITS_SUBJECT[measure] * doc[measure]) &&
      isOnSubject(hit),
  );
  const latest = later.toSorted((a, b) => saidAt(b).localeCompare(saidAt(a)));
  return [...new Set([...latest.slice(0, 1), ...later.slice(0, 1)])];
}

/** If a doc matches best, its newest version leads, and later sources on its subject follow it. `all` are best first. */
export function withLaterSources(choices: Choice[], all: Ranked[], question: string, query: Query): Choice[] {
  const [best] = all;
  const looksBack = ABOUT_EARLIER_TIMES.test(question) || NAMES_A_VERSION.test(question);
  if (!best?.filing || looksBack || best.signals.date !== 0) return choices;
  const until = query.period?.end;
  const hits = all.filter(
    ({ filing, candidate }) => !until || (filing?.period?.start ?? filing?.date ?? candidate.date ?? '') <= until,
  );
  const newest = hits.reduce((newest, hit) => (byAge(hit, newest) > 0 ? hit : newest), best);
  const choiceOf = (hit: Ranked): Choice | undefined =>
    choices.find(({ candidate }) => candidate.id === hit.candidate.id);
  const kept = (hit: Ranked, earlier: Ranked[]): Choice => ({
    candidate: hit.candidate,
    convinces: Boolean(choiceOf(hit)?.convinces || choiceOf(best)?.convinces),
    stays: true,
    earlier: [...(choiceOf(hit)?.earlier ?? []), ...earlier.map(({ candidate }) => candidate)],
  });
  const replaced = hits.filter((hit) => replaces(newest, hit));
  const leading = [kept(newest, replaced), ...updatesOf(newest, hits, query).map((hit) => kept(hit, [newest]))];
  return [...leading, ...choices.filter(({ candidate }) => !leading.some((one) => one.candidate.id === candidate.id))];
}
