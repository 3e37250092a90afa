import { timeZoneOf } from '../../base/days.ts';
import type { Call } from '../../base/tool.ts';
import type { Brain } from '../brain.ts';
import type { Outage } from '../fields.ts';
import type { Query } from '../search/query.ts';
import type { Ranked } from '../search/rank.ts';
import { type Found, isWorthReading, search } from '../search/search.ts';
import { agendaFor } from './agenda.ts';
import { type Choice, choose } from './choose.ts';
import { ABOUT_EARLIER_TIMES, type Cited, cite } from './cite.ts';
import {
  bestMatchLine,
  type Citation,
  type Contradiction,
  contradictionLine,
  leadLine,
  revisionLine,
  timeLines,
  unmentionedLine,
} from './compose.ts';
import { withLaterSources } from './later.ts';
import { unmentionedWords } from './unmentioned.ts';
import { wordAnswer } from './wording.ts';

const HITS = 20;
const NOTES_BESIDE_DOCS = 2;
const ABOUT_CHANGES = /\b(chang(ed?|es)|updated|different|new in)\b/i;

export type Answer = Outage & {
  /** True if a source convinces. */
  answered: boolean;
  answer: string;
  /** What the list holds, when the question is about what is due or has changed. */
  summary?: string;
  citations: Citation[];
  /** The best of what does not convince. No small model can tell that a question has no answer, so the caller reads these. */
  closest?: Citation[];
  /** The question's key words that the citations lack, or `closest` if there are none. */
  unmentioned?: string[];
  contradictions?: Contradiction[];
  /** The language model that worded the answer. */
  worded_by?: string;
  /** The team's server did not answer, so the sources are this computer's alone. */
  team_missing?: true;
  note?: string;
};

export function composed(
  { citations, closest, contradictions }: Cited,
  question: string,
  query: Query,
  wording?: string,
): Answer {
  const all = [...citations, ...closest].sort((a, b) => a.n - b.n);
  const leading = citations.length > 0 ? citations : closest;
  const unmentioned = leading.length > 0 ? unmentionedWords(question, query, leading) : [];
  const looksBack = ABOUT_EARLIER_TIMES.test(question) || ABOUT_CHANGES.test(question);
  const revised = looksBack && leading.find(({ revision }) => revision);
  const lines = [
    wording ?? leadLine(citations, closest),
    ...leading.flatMap((citation) => timeLines(citation, all)),
    ...leading.filter(({ best_match }) => best_match).map(bestMatchLine),
    ...(revised ? [revisionLine(revised)] : []),
    ...contradictions.map((contradiction) => contradictionLine(contradiction, all)),
    ...(unmentioned.length > 0 ? [unmentionedLine(unmentioned)] : []),
  ];
  return {
    answered: citations.length > 0,
    answer: lines.join('\n'),
    citations,
    ...(closest.length > 0 && { closest }),
    ...(unmentioned.length > 0 && { unmentioned }),
    ...(contradictions.length > 0 && { contradictions }),
  };
}

/** Docs can take every place, but a note may be what has changed since they were written. So the best notes get one. */
async function sourcesFor(brain: Brain, domain: string, question: string, found: Found): Promise<Cited> {
  const choices = await choose(brain, found);
  function citing(some: Choice[], ranked: Ranked[]): Promise<Cited> {
    const hits = ranked.filter(({ candidate }) => !found.isAboutAnother(candidate));
    return cite(brain.store, withLaterSources(some, hits, question, found.query), question, found.query);
  }
  const cited = await citing(choices, found.ranked);
  const kinds = [...cited.citations, ...cited.closest].map(({ kind }) => kind);
  if (kinds.includes('memory') || !kinds.includes('doc')) return cited;
  const ofNotes = await search(brain, { query: question, domain, kinds: ['memory'], limit: HITS });
  if (!ofNotes.hits.slice(0, NOTES_BESIDE_DOCS).some(isWorthReading)) return cited;
  const notes = (await choose(brain, ofNotes))
    .slice(0, NOTES_BESIDE_DOCS)
    .map((note) => ({ ...note, convinces: false, stays: true }));
  return citing([...choices, ...notes], [...found.ranked, ...ofNotes.hits]);
}

/** Answers with the stored passages themselves, so every quote is exact. A language model may then reword them. */
async function askBySearch(
  brain: Brain,
  domain: string,
  question: string,
  call: Pick<Call, 'settings' | 'signal'>,
): Promise<Answer> {
  const { fetch } = brain;
  const found = await search(brain, {
    query: question,
    domain,
    kinds: ['memory', 'doc', 'fact'],
    limit: HITS,
    includeSuperseded: true,
  });
  const { query } = found;
  const noted = found.note ? { note: found.note } : {};
  const cited = await sourcesFor(brain, domain, question, found);
  const plain = { ...composed(cited, question, query), ...noted };
  const sources = [...cited.citations, ...cited.closest];
  if (!fetch || !call.settings.FRAME_LLM_URL || sources.length === 0) return plain;

  const wording = await wordAnswer(question, sources, { ...call, fetch });
  if ('problem' in wording) return { ...plain, note: `The language model was not used: ${wording.problem}.` };
  const contradictions = wording.text ? cited.contradictions : [];
  const marked = [...wording.cited, ...contradictions.flatMap(({ between }) => between)];
  const citations = sources.filter(({ n }) => marked.includes(n));
  const closest = sources.filter(({ n }) => !marked.includes(n));
  const worded_by = call.settings.FRAME_LLM_MODEL ?? 'the language model';
  return { ...composed({ citations, closest, contradictions }, question, query, wording.text), worded_by, ...noted };
}

/** What is due or has changed comes from a list, and any other answer from a search. */
export async function ask(
  brain: Brain,
  domain: string,
  question: string,
  call: Pick<Call, 'settings' | 'signal'>,
): Promise<Answer> {
  const agenda = await agendaFor(brain.store, domain, question, timeZoneOf(call.settings));
  if (agenda?.settles)
    return { answered: true, answer: agenda.answer, summary: agenda.summary, citations: agenda.citations };
  const searched = await askBySearch(brain, domain, question, call);
  return agenda && !searched.answered
    ? { ...searched, summary: agenda.summary, answer: `${agenda.answer}\n${searched.answer}` }
    : searched;
}
