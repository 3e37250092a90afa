import type { Call } from '../../base/tool.ts';
import type { Brain } from '../brain.ts';
import type { Query } from '../search/query.ts';
import { search } from '../search/search.ts';
import { choose } from './choose.ts';
import { type Cited, cite } from './cite.ts';
import {
  type Citation,
  type Contradiction,
  contradictionLine,
  leadLine,
  timeLines,
  unmentionedLine,
} from './compose.ts';
import { unmentionedWords } from './unmentioned.ts';
import { wordAnswer } from './wording.ts';

const HITS = 20;

export type Answer = {
  /** True if a source convinces. */
  answered: boolean;
  answer: string;
  citations: Citation[];
  /** The best of what does not convince. No small model can tell that a question has no answer, so the caller reads these. */
  closest?: Citation[];
  /** The question's key words that the citations lack, or `closest` if there are none. */
  unmentioned?: string[];
  contradictions?: Contradiction[];
  /** The language model that worded the answer. */
  worded_by?: string;
  note?: string;
};

function composed(
  { citations, closest, contradictions }: Cited,
  question: string,
  query: Query,
  wording?: string,
): Answer {
  const all = [...citations, ...closest].sort((a, b) => a.n - b.n);
  const leading = citations.length > 0 ? citations : closest;
  const unmentioned = leading.length > 0 ? unmentionedWords(question, query, leading) : [];
  const lines = [
    wording ?? leadLine(citations, closest),
    ...leading.flatMap((citation) => timeLines(citation, all)),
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

/** Answers with the stored passages themselves, so every quote is exact. A language model may then reword them. */
export async function ask(
  brain: Brain,
  domain: string,
  question: string,
  call: Pick<Call, 'settings' | 'signal'>,
): Promise<Answer> {
  const { store, fetch } = brain;
  const found = await search(brain, {
    query: question,
    domain,
    kinds: ['memory', 'doc', 'fact'],
    limit: HITS,
    includeSuperseded: true,
  });
  const { query } = found;
  const noted = found.note ? { note: found.note } : {};
  const cited = await cite(store, await choose(brain, found), question, query);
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
