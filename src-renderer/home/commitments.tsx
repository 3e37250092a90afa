import { CalendarCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '../kit/api.ts';
import { day, plural } from '../kit/format.ts';
import { ShowMore, usePages } from '../kit/more.tsx';
import { IN_BRAIN } from '../kit/shared-reads.ts';
import { Badge, Empty, Loaded } from '../kit/states.tsx';
import { useTick } from '../memory/deadline.tsx';
import { type InBrain, memoryHref } from '../memory/place.ts';
import { Whereabouts } from '../memory/whereabouts.tsx';

const daysFrom = (today: string, other: string): number => (Date.parse(other) - Date.parse(today)) / 86_400_000;

/** "Yesterday", "In 3 days", and the date beyond a week. */
export function dayBeside(date: string, today: string): string {
  const days = daysFrom(today, date);
  if (Math.abs(days) > 7) return day(date);
  return ['Yesterday', 'Today', 'Tomorrow'][days + 1] ?? (days > 0 ? `In ${days} days` : `${-days} days ago`);
}

type Props = InBrain & { private?: true; queued?: true } & {
  id: string;
  content: string;
  due?: string;
  owner?: string;
  today: string;
};

export function Commitment({
  brain,
  id,
  content,
  today,
  due = today,
  owner,
  onDone,
  ...item
}: Props & { onDone?(): void }): ReactNode {
  const tick = useTick(brain, onDone);
  const late = daysFrom(due, today);
  return (
    <div className="row">
      <input
        type="checkbox"
        aria-label={`Done: ${content.slice(0, 60)}`}
        checked={tick.isPending || tick.isSuccess}
        onChange={() => tick.mutate({ id, done: true })}
      />
      <a className="grow excerpt plain" dir="auto" href={memoryHref(brain, id)}>
        {content}
      </a>
      <Whereabouts brain={brain} item={item} />
      {owner && <small className="one-line owner">{owner}</small>}
      <Badge tone={late > 0 ? 'bad' : late === 0 ? 'warn' : undefined}>
        {late > 0 ? `${plural(late, 'day')} overdue` : dayBeside(due, today)}
      </Badge>
    </div>
  );
}

export function AllCommitments({ brain, today }: InBrain & { today: string }): ReactNode {
  const pages = usePages([IN_BRAIN, 'open', brain], (cursor) => api.today.open.$post({ json: { brain, cursor } }));
  const [last, setLast] = useState<{ id: string; content: string }>();
  const reopen = useTick(brain, () => setLast(undefined));
  return (
    <Loaded read={pages}>
      {({ pages: read }) => (
        <>
          <div className="card">
            {read
              .flatMap(({ memories }) => memories)
              .map((memory) => (
                <Commitment key={memory.id} brain={brain} today={today} {...memory} onDone={() => setLast(memory)} />
              ))}
            {read[0]?.total === 0 && (
              <Empty icon={CalendarCheck} title="Nothing is due">
                Tell Claude a deadline, or add a memory with a due date.
              </Empty>
            )}
            <ShowMore pages={pages} />
          </div>
          {last && (
            <p className="inline undo-bar" role="status">
              <span className="grow one-line muted">Done: {last.content}</span>
              <button type="button" className="link" onClick={() => reopen.mutate({ id: last.id, done: false })}>
                Undo
              </button>
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}
