import { useMutation } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Citation } from '../../src-main/brain/ask/compose.ts';
import { codeOf } from '../kit/api-error.ts';
import { Button } from '../kit/controls.tsx';
import { capitalised, day } from '../kit/format.ts';
import { Badge } from '../kit/states.tsx';
import { callTool, tellModel } from './chat.ts';
import { Question } from './question.tsx';

const KINDS = { memory: 'Note', doc: 'Doc', fact: 'Fact' };
const GONE = { forgotten: 'Forgotten', missing: 'It is not in the brain that you use now, so nothing was erased.' };
const QUOTED_AT_FIRST = 320;

/** What has become of a source since the answer was given. */
export type Change = 'forgotten' | 'missing' | 'replaced';

type Asking = { source: Citation; onChange(id: string, change: Change): void; onClose(): void };

const marks = (sources: Citation[]): string => sources.map(({ n }) => `[${n}]`).join(', ');

const reachOf = (source: Citation): string => (source.private ? '' : 'On a team’s brain, this is for everyone.');

function ForgetQuestion({ source, onChange, onClose }: Asking): ReactNode {
  const { id = '', kind } = source;
  const forget = useMutation({
    mutationFn: () => callTool('brain_forget', { id }),
    onSuccess() {
      tellModel(`erased the ${kind} ${id}. Do not use it.`);
      onChange(id, 'forgotten');
    },
    // A chat that is opened again still shows what was forgotten since, or is in a brain that the user has left.
    onError: (error) => codeOf(error) === 'memory.not-found' && onChange(id, 'missing'),
  });
  return (
    <Question
      title={kind === 'fact' ? 'Forget this fact?' : 'Forget this note?'}
      action={forget}
      confirm={{ label: 'Forget', danger: true, run: forget.mutate }}
      onClose={onClose}
    >
      {kind === 'fact'
        ? 'It is erased, and a fact that it replaced holds again. The text of any note that states it stays.'
        : 'The whole note is erased, with its links and facts. Any earlier versions stay as history.'}{' '}
      {reachOf(source)} It cannot be undone.
    </Question>
  );
}

function KeepQuestion({ source, older, onChange, onClose }: Asking & { older: Citation[] }): ReactNode {
  const keep = useMutation({
    async mutationFn() {
      for (const { id = '' } of older) {
        await callTool('brain_link', { from_id: source.id ?? '', to_id: id, relation: 'supersedes' });
        tellModel(`kept the memory ${source.id}, which now supersedes ${id}.`);
        onChange(id, 'replaced');
      }
      onClose();
    },
  });
  return (
    <Question
      title={`Keep this note in place of ${marks(older)}?`}
      action={keep}
      confirm={{ label: 'Keep the newer', run: keep.mutate }}
      onClose={onClose}
    >
      {older.map((note) => (
        <Quote key={note.n} {...note} />
      ))}
      What it replaces stays as history, and no longer counts as current. {reachOf(source)}
    </Question>
  );
}

function Quote({ table_header, quote }: Citation): ReactNode {
  const [isWhole, setWhole] = useState(quote.length <= QUOTED_AT_FIRST * 1.25);
  return (
    <blockquote className="verbatim" dir="auto">
      {table_header && <div className="muted">{table_header}</div>}
      {isWhole ? quote : `${[...quote].slice(0, QUOTED_AT_FIRST).join('').trimEnd()}… `}
      {!isWhole && (
        <button type="button" className="link" onClick={() => setWhole(true)}>
          Show all
        </button>
      )}
    </blockquote>
  );
}

function detailsOf(source: Citation): string {
  const { date, valid_to, author, path, origin = path, page, heading, owner } = source;
  const when = valid_to ? `${day(date)} to ${day(valid_to)}` : day(date);
  return [when, author, origin, page && `page ${page}`, heading, owner && `Owner: ${owner}`]
    .filter(Boolean)
    .join(' · ');
}

type Props = Omit<Asking, 'onClose'> & {
  change?: Change;
  /** The sources that disagree with this one. */
  rivals: Citation[];
  /** The notes that this one may replace. */
  older: Citation[];
};

export function SourceItem({ source, change, rivals, older, onChange }: Props): ReactNode {
  const [asked, setAsked] = useState<'forget' | 'keep'>();
  const { n, id, kind, superseded, current, due, done_at } = source;
  const asking = { source, onChange, onClose: () => setAsked(undefined) };
  const isPast = superseded || change === 'replaced';
  return (
    <li className="source" aria-label={`Source ${n}`}>
      <span className="muted">[{n}]</span>
      {change && change !== 'replaced' ? (
        <span className="muted" role="status">
          {GONE[change]}
        </span>
      ) : (
        <>
          <div className={isPast ? 'muted' : undefined}>
            <Quote {...source} />
            <div className="byline">
              <Badge>{KINDS[kind]}</Badge>
              <span className="verbatim">{detailsOf(source)}</span>
              {source.private && <Badge>Private</Badge>}
              {source.queued && <Badge tone="warn">Not sent yet</Badge>}
              {source.change && <Badge>{capitalised(source.change)}</Badge>}
              {due && !done_at && <Badge tone="info">Due {day(due)}</Badge>}
              {done_at && <Badge tone="good">Done {day(done_at)}</Badge>}
              {source.best_match && !isPast && <Badge>Closest match, but older</Badge>}
              {isPast && <Badge>Corrected since</Badge>}
              {current === false && <Badge>Not current</Badge>}
              {rivals.length > 0 && <Badge tone="warn">May conflict with {marks(rivals)}</Badge>}
            </div>
            {older.length > 0 && (
              <div className="inline wrap newer">
                <small>Later than {marks(older)}, on the same subject.</small>
                <Button onClick={() => setAsked('keep')}>Keep the newer note…</Button>
              </div>
            )}
          </div>
          {id && kind !== 'doc' && (
            <Button look="quiet" icon={Trash2} title="Forget…" onClick={() => setAsked('forget')} />
          )}
          {asked === 'forget' && <ForgetQuestion {...asking} />}
          {asked === 'keep' && older.length > 0 && <KeepQuestion {...asking} older={older} />}
        </>
      )}
    </li>
  );
}
