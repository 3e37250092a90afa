import { type ReactNode, useState } from 'react';
import type { Citation } from '../../src-main/brain/ask/compose.ts';
import type { InputOf, ResultOf } from '../../src-main/host/call.ts';
import { plural } from '../kit/format.ts';
import { Notice } from '../kit/states.tsx';
import type { Shown } from './chat.ts';
import { type Change, SourceItem } from './source-item.tsx';

const SHOWN_AT_FIRST = 3;

export function AnswerView({ input, value }: Shown<InputOf<'brain_ask'>, ResultOf<'brain_ask'>>): ReactNode {
  const { answered, answer, citations, closest = [], contradictions = [], worded_by, team_missing, note } = value;
  const [changes, setChanges] = useState<Record<string, Change>>({});
  const all = [...citations, ...closest];

  // A fact is erased with the note that states it.
  const changeOf = ({ id = '', memory_id = '' }: Citation): Change | undefined =>
    changes[id] ?? (changes[memory_id] === 'forgotten' ? 'forgotten' : undefined);
  const stands = (source: Citation): boolean => !source.superseded && !changeOf(source);
  const isNote = (source: Citation): boolean => source.kind === 'memory' && !source.queued && stands(source);
  // A private note and a team's are in two brains, and no link can join them.
  const canReplace = (newer: Citation, older: Citation): boolean =>
    isNote(newer) && isNote(older) && newer.private === older.private;
  const rivalsOf = (source: Citation): Citation[] =>
    all.filter(
      (other) =>
        other !== source &&
        stands(other) &&
        contradictions.some(({ between }) => between.includes(source.n) && between.includes(other.n)),
    );
  const olderThan = (source: Citation): Citation[] =>
    all.filter(
      (other) =>
        source.may_replace?.includes(other.n) || (rivalsOf(source).includes(other) && other.date < source.date),
    );

  const list = (sources: Citation[]): ReactNode => (
    <ol className="card">
      {sources.map((source) => (
        <SourceItem
          key={source.n}
          source={source}
          change={changeOf(source)}
          rivals={stands(source) ? rivalsOf(source) : []}
          older={olderThan(source).filter((older) => canReplace(source, older))}
          onChange={(id, change) => setChanges((before) => ({ ...before, [id]: change }))}
        />
      ))}
    </ol>
  );
  const first = (answered ? citations : closest).slice(0, SHOWN_AT_FIRST);
  const [rest, others] = [citations.slice(first.length), closest.filter((source) => !first.includes(source))];
  return (
    <>
      <h1 dir="auto">{input.question}</h1>
      {/* Otherwise `answer` is advice to the model on where to read. */}
      {worded_by && answered && (
        <p className="verbatim" dir="auto">
          {answer} <small>Worded by {worded_by}</small>
        </p>
      )}
      {team_missing && (
        <Notice tone="warn" title="Your team’s server did not answer">
          Only what is on this computer was searched.
        </Notice>
      )}
      {all.length === 0 && <Notice tone="info" title="Nothing in the brain matches this" />}
      {!answered && all.length > 0 && <p className="muted">No source clearly answers this. These come closest.</p>}
      {first.length > 0 && list(first)}
      {rest.length > 0 && (
        <details>
          <summary>{plural(rest.length, 'more source')}</summary>
          {list(rest)}
        </details>
      )}
      {others.length > 0 && (
        <details>
          <summary>{plural(others.length, 'weaker match', 'weaker matches')}</summary>
          {list(others)}
        </details>
      )}
      {note && !team_missing && <small>{note}</small>}
    </>
  );
}
