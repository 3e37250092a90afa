import { Gavel } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Reply, useAction, useRead } from '../kit/api.ts';
import { Button, Checkbox } from '../kit/controls.tsx';
import { day, plural } from '../kit/format.ts';
import { Section } from '../kit/layout.tsx';
import { useCalls } from '../kit/shared-reads.ts';
import { Badge, Empty, Loaded, Notice, type Tone } from '../kit/states.tsx';
import { memoryHref } from '../memory/place.ts';

type Ruling = Reply<typeof api.rulings.$get>['rulings'][number];

const FIRST_SHOWN = 5;

const openConditions = ({ state, conditions }: Ruling): number =>
  state === 'current' ? conditions.filter(({ met_at }) => !met_at).length : 0;

function verdictOf(ruling: Ruling): [words: string, tone?: Tone] {
  if (ruling.state === 'standing') return ['Vetoed', 'bad'];
  if (ruling.state === 'overridden') return ['Veto overridden'];
  if (ruling.state === 'blocked') return ['Stopped by an earlier veto'];
  if (ruling.state === 'replaced') return ['Ruled again since'];
  const open = openConditions(ruling);
  if (open > 0) return [plural(open, 'open condition'), 'warn'];
  return ruling.ruling === 'approve' || ruling.conditions.length > 0
    ? ['Approved', 'good']
    : ['Approved with conditions', 'warn'];
}

function RulingRow({ ruling }: { ruling: Ruling }): ReactNode {
  const { id, brain, task, date, state, kept_in, created_by, conditions, override_reason } = ruling;
  const mark = useAction((change: { condition: number; met: boolean }) =>
    api.rulings.mark.$post({ json: { brain, id, ...change } }),
  );
  const [words, tone] = verdictOf(ruling);
  return (
    <div className="padded stack">
      <div>
        <div className="inline">
          <strong className="grow excerpt" dir="auto">
            {task}
          </strong>
          <Badge tone={tone}>{words}</Badge>
        </div>
        <div className="byline">
          {[day(date), kept_in === 'team' ? 'Shared with the team' : 'On this computer', created_by]
            .filter(Boolean)
            .join(' · ')}
          <a href={memoryHref(brain, id)}>Read the ruling</a>
        </div>
      </div>
      {override_reason && (
        <p className="muted" dir="auto">
          Overrides a veto: {override_reason}
        </p>
      )}
      {state === 'current' &&
        conditions.map(({ text, met_at }, condition) => (
          <Checkbox key={text} checked={met_at !== undefined} onChange={(met) => mark.mutate({ condition, met })}>
            {text}
          </Checkbox>
        ))}
    </div>
  );
}

export function Rulings(): ReactNode {
  const lastRuled = useCalls().data?.find(({ tool }) => tool === 'frame_team_synthesize')?.seq;
  const read = useRead(['rulings', lastRuled], () => api.rulings.$get(), { keepLast: true });
  const [showsAll, setShowsAll] = useState(false);
  return (
    <Section title="Compliance rulings">
      <Loaded read={read}>
        {({ isOn, unread, rulings }) => {
          // What still binds is never folded away.
          const binds = (ruling: Ruling): boolean => ruling.state === 'standing' || openConditions(ruling) > 0;
          const shown = rulings.filter((ruling, index) => showsAll || index < FIRST_SHOWN || binds(ruling));
          return (
            <>
              {unread.length > 0 && (
                <Notice tone="warn" title="Some rulings could not be read">
                  {unread.join(' ')}
                </Notice>
              )}
              <div className="card">
                {shown.map((ruling) => (
                  <RulingRow key={ruling.id} ruling={ruling} />
                ))}
                {shown.length < rulings.length && (
                  <div className="show-more">
                    <Button onClick={() => setShowsAll(true)}>
                      Show {plural(rulings.length - shown.length, 'earlier ruling')}
                    </Button>
                  </div>
                )}
                {rulings.length === 0 && (
                  <Empty icon={Gavel} title="No rulings yet">
                    {isOn
                      ? 'Put a decision to the virtual team. What Compliance rules is kept here, with its conditions.'
                      : 'The brain is switched off, so rulings are not kept.'}
                  </Empty>
                )}
              </div>
            </>
          );
        }}
      </Loaded>
    </Section>
  );
}
