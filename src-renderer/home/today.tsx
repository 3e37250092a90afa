import type { UseQueryResult } from '@tanstack/react-query';
import { CalendarCheck, GitCompareArrows, History } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, type Reply, useRead } from '../kit/api.ts';
import { Button } from '../kit/controls.tsx';
import { count, plural } from '../kit/format.ts';
import { useClock } from '../kit/hooks.ts';
import { Row, Section } from '../kit/layout.tsx';
import { go, hrefOf } from '../kit/route.ts';
import { briefingKey } from '../kit/shared-reads.ts';
import { Badge } from '../kit/states.tsx';
import { useTick } from '../memory/deadline.tsx';
import { type InBrain, sourceHref } from '../memory/place.ts';
import { Whereabouts } from '../memory/whereabouts.tsx';
import { Commitment, dayBeside } from './commitments.tsx';
import './today.css';

type Briefing = Reply<typeof api.today.$post>;
type Recent = Briefing['recent'][number];

const SHOWN = { due: 8, recent: 6 };

/** It is read again when a client changes the brain, when the window comes forward, and at midnight. */
export function useBriefing(brain: string): UseQueryResult<Briefing> {
  useClock();
  return useRead(briefingKey(brain), () => api.today.$post({ json: { brain } }), { keepLast: true });
}

function Quiet({ icon, children }: { icon: ReactNode; children: string }): ReactNode {
  return (
    <p className="row muted">
      {icon}
      {children}
    </p>
  );
}

function DueSoon({ brain, today, due, due_omitted = 0 }: InBrain & Briefing): ReactNode {
  // Today's work stays in sight, however much is overdue.
  const nearest = due.toSorted((a, b) => Math.abs(a.days_left) - Math.abs(b.days_left)).slice(0, SHOWN.due);
  const more = due.length + due_omitted - nearest.length;
  const all = <a href={hrefOf('home', { view: 'due', brain })}>{more > 0 ? `${count(more)} more` : 'All deadlines'}</a>;
  return (
    <Section title="Due" actions={all}>
      <div className="card">
        {due
          .filter((item) => nearest.includes(item))
          .map((item) => (
            <Commitment key={item.id} brain={brain} today={today} {...item} />
          ))}
        {due.length === 0 && <Quiet icon={<CalendarCheck />}>Nothing is due in the next seven days.</Quiet>}
      </div>
    </Section>
  );
}

export const CHANGES: Record<Recent['change'], string> = {
  new: 'New',
  corrected: 'Corrected',
  done: 'Done',
  updated: 'Updated',
};

function Change({ brain, today, ...recent }: InBrain & Recent & { today: string }): ReactNode {
  const { kind, change, content, date, id = '' } = recent;
  const tick = useTick(brain);
  return (
    <div className="row">
      <a className="grow one-line plain" dir="auto" href={sourceHref(brain, recent)}>
        {content}
      </a>
      {change === 'done' && (
        <button type="button" className="link" onClick={() => tick.mutate({ id, done: false })}>
          Undo
        </button>
      )}
      <Whereabouts brain={brain} item={recent} />
      <Badge tone={change === 'done' ? 'good' : undefined}>
        {kind === 'memory' ? CHANGES[change] : `${CHANGES[change]} ${kind}`}
      </Badge>
      <small className="when">{dayBeside(date, today)}</small>
    </div>
  );
}

export function Today({ brain, ...briefing }: InBrain & Briefing): ReactNode {
  const { today, recent, more_recent, to_review } = briefing;
  const hasMore = more_recent || recent.length > SHOWN.recent;
  return (
    <>
      <DueSoon brain={brain} {...briefing} />
      {to_review > 0 && (
        <Section title="To review">
          <div className="card">
            <Row
              icon={
                <span className="tile">
                  <GitCompareArrows />
                </span>
              }
              title={`${plural(to_review, 'pair')} of notes may conflict or repeat`}
              detail="Until you choose, your AI apps recall both."
            >
              <Button onClick={() => go('home', { view: 'review', brain })}>Review</Button>
            </Row>
          </div>
        </Section>
      )}
      <Section title="Changed lately" actions={hasMore && <a href={hrefOf('memory', { brain })}>All memories</a>}>
        <div className="card">
          {recent.slice(0, SHOWN.recent).map((item) => (
            <Change key={item.id ?? `${item.domain} ${item.path}`} brain={brain} today={today} {...item} />
          ))}
          {recent.length === 0 && <Quiet icon={<History />}>Nothing was stored in the last seven days.</Quiet>}
        </div>
      </Section>
    </>
  );
}
