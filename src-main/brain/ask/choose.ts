import type { Brain } from '../brain.ts';
import type { Candidate } from '../search/candidates.ts';
import type { Found } from '../search/search.ts';
import { newestFirst, notesLike, ONE_SUBJECT } from '../search/versions.ts';
import { convincing } from './evidence.ts';
import { keptBeside } from './sources.ts';

/** The best notes found bring in the later notes that are like them. Scores here are shares of the best hit's. */
const ANCHORS = { count: 3, least: 0.5 };
const LIFT = { weight: 2, most: 0.6, least: 0.2 };

/** So many of the best hits are always shown, since the question may be about their time. */
const BEST_HITS = 2;

const LEAST_SCORE = 0.35;
const MAX_NOTES = 6;

/** A note stands with the best one if it matches the question nearly as well, or is this much like one that does. */
const TOGETHER = { score: 0.6, resemblance: 0.25 };

/** To stand ahead of a note that holds this share of the question, a weaker match must be this much like it. */
const AHEAD = { coverage: 0.8, resemblance: 0.3 };

export type Choice = {
  candidate: Candidate;
  convinces: boolean;
  /** It is shown, however much stands before it. */
  stays: boolean;
  /** The earlier notes and passages on its subject. */
  earlier: Candidate[];
  /** It matches best, and a later note that matches much less stands before it. */
  isOvertaken?: boolean;
};

type Entry = Choice & { score: number; lift: number; alike: Map<Entry, number> };

const isNote = ({ candidate }: Choice): boolean => candidate.kind === 'memory';
const keyOf = ({ kind, id, item }: Candidate): string => (kind === 'memory' ? `note ${item}` : `${id}`);

async function withLaterNotes(brain: Brain, found: Found): Promise<Entry[]> {
  const sure = new Set(convincing(found));
  const entries = new Map<string, Entry>();
  function entryOf(candidate: Candidate, score = 0, convinces = false): Entry {
    const entry = entries.get(keyOf(candidate)) ?? {
      candidate,
      score,
      convinces,
      stays: false,
      lift: 0,
      earlier: [],
      alike: new Map(),
    };
    entries.set(keyOf(candidate), entry);
    return entry;
  }
  const best = found.hits[0]?.score || 1;
  const hits = found.hits.map((hit) => entryOf(hit.candidate, hit.score / best, sure.has(hit)));
  const anchors = hits.filter((hit) => isNote(hit) && hit.score >= ANCHORS.least).slice(0, ANCHORS.count);
  for (const anchor of anchors) {
    for (const { candidate, resemblance } of await notesLike(brain, found, anchor.candidate)) {
      if (resemblance < LIFT.least) break;
      const other = entryOf(candidate);
      other.alike.set(anchor, resemblance);
      anchor.alike.set(other, resemblance);
      if (newestFirst(candidate, anchor.candidate) > 0) continue;
      other.lift = Math.max(other.lift, LIFT.weight * anchor.score * Math.min(resemblance, LIFT.most));
    }
  }
  // Among many versions that match about equally, the latest must not miss the cut.
  const latest = [...(anchors[0]?.alike ?? [])]
    .flatMap(([other, resemblance]) => (resemblance >= LIFT.most && other.lift > 0 ? other : []))
    .sort((a, b) => newestFirst(a.candidate, b.candidate))[0];
  const byWorth = [...entries.values()]
    .filter(({ score, lift, convinces }) => convinces || score + lift >= LEAST_SCORE)
    .sort((a, b) => b.score + b.lift - a.score - a.lift);
  const staying = hits.slice(0, BEST_HITS).filter((hit) => byWorth.includes(hit));
  for (const hit of staying) hit.stays = true;
  return [...new Set([...staying, ...(latest ? [latest] : []), ...byWorth])];
}

function subjectOf(best: Entry, notes: Entry[], trust: number): Entry[] {
  // By words alone, a note that shares one common word with the question scores well too.
  const subject = new Set(
    notes.filter(
      (note) => note === best || (note.score >= TOGETHER.score * best.score && (trust > 0.5 || note.convinces)),
    ),
  );
  for (const member of subject) {
    for (const note of notes) if ((member.alike.get(note) ?? 0) >= TOGETHER.resemblance) subject.add(note);
  }
  return [...subject].sort((a, b) => newestFirst(a.candidate, b.candidate));
}

/** The best note, and those that may be other versions of it. */
function versionsOf(best: Entry, subject: Entry[], { hits }: Found): Entry[] {
  const coverage = hits.find(({ candidate }) => candidate === best.candidate)?.coverage ?? 0;
  if (coverage < AHEAD.coverage) return subject;
  return subject.filter(
    (note) => note.score >= TOGETHER.score * best.score || (best.alike.get(note) ?? 0) >= AHEAD.resemblance,
  );
}

/**
 * What a reply should show, in order. An old note usually matches a question better than its update does, and only the
 * caller can tell which replaces which. So the notes on the best one's subject stand together, newest first.
 */
export async function choose(brain: Brain, found: Found): Promise<Choice[]> {
  const entries = await withLaterNotes(brain, found);
  const isOnSubject = (entry: Entry): boolean => !found.isAboutAnother(entry.candidate);
  const onSubject = entries.filter((entry) => isNote(entry) && isOnSubject(entry)).slice(0, MAX_NOTES);
  const notes = [...onSubject, ...entries.filter((entry) => isNote(entry) && !isOnSubject(entry))].slice(0, MAX_NOTES);
  const chosen = entries.filter((entry) => !isNote(entry) || notes.includes(entry));
  const [best] = onSubject.toSorted((a, b) => b.score - a.score);
  if (!best) return chosen;
  const subject = subjectOf(best, onSubject, found.trust);
  const convinces = subject.some((note) => note.convinces);
  const areBothKept = await keptBeside(
    brain.store,
    subject.map(({ candidate }) => candidate),
  );
  const mayReplace = (note: Entry, other: Entry): boolean =>
    subject.indexOf(note) < subject.indexOf(other) &&
    (note.alike.get(other) ?? 0) >= ONE_SUBJECT &&
    !areBothKept(note.candidate, other.candidate);
  const ordered = [...new Set([...versionsOf(best, subject, found), ...subject])];
  const versions = ordered.map((note, at) => ({
    candidate: note.candidate,
    stays: note.stays,
    convinces,
    earlier: subject.flatMap((other) => (mayReplace(note, other) ? other.candidate : [])),
    isOvertaken: note === best && ordered.slice(0, at).some(({ score }) => score < TOGETHER.score * best.score),
  }));
  const first = chosen.find((entry) => subject.includes(entry));
  return chosen.flatMap((entry): Choice[] => (entry === first ? versions : subject.includes(entry) ? [] : [entry]));
}
