import { type ReactNode, useState } from 'react';
import { api, type Reply } from '../kit/api.ts';
import { SelectField } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { holdings, plural } from '../kit/format.ts';
import { useJob } from '../kit/job.tsx';
import { Scroller } from '../kit/layout.tsx';
import { ShowMore, usePages } from '../kit/more.tsx';
import { Badge, Loaded } from '../kit/states.tsx';
import { toast } from '../kit/toasts.tsx';
import { SharedNotice } from './dialogs.tsx';
import { type InBrain, useServerName } from './place.ts';

type Work = Reply<typeof api.clearing.preview.$post>;

const HOUR_MS = 3_600_000;

const HOURS = [
  ['1', 'The last hour'],
  ['24', 'The last 24 hours'],
  ['168', 'The last 7 days'],
  ['', 'Any time'],
] as const;

const KINDS = { memory: 'Memory', fact: 'Fact', doc: 'Doc' };
const FATES = { erase: undefined, revert: 'Its edits are undone', keep: 'Kept: others have added to it' };

/** Both ends are fixed when it is chosen, so that what is erased is what was shown. */
const periodOf = (hours: string) => ({
  hours,
  since: hours ? new Date(Date.now() - Number(hours) * HOUR_MS).toISOString() : undefined,
  until: new Date().toISOString(),
});

function summaryOf({ reverted, ...erased }: Work['counts']): string {
  const parts = [
    holdings(erased) && `erases ${holdings(erased)}`,
    reverted > 0 && `undoes its edits to ${plural(reverted, 'doc')}`,
  ];
  const what = parts.filter(Boolean).join(', and ');
  return what
    ? `This ${what}. What it corrected or replaced holds again. This cannot be undone.`
    : 'There is nothing to clear from that time.';
}

export function ClearDialog({
  brain,
  client,
  name,
  onClose,
}: InBrain & { client: string; name: string; onClose(): void }): ReactNode {
  const [{ hours, ...period }, setPeriod] = useState(() => periodOf('24'));
  const whose = { brain, client, ...period };
  const pages = usePages(['client work', whose], (cursor) =>
    api.clearing.preview.$post({ json: { ...whose, cursor } }),
  );
  const { memories = 0, facts = 0, docs = 0, reverted = 0 } = pages.data?.pages[0]?.counts ?? {};
  const total = memories + facts + docs + reverted;
  const clear = useJob('clear', () => api.clearing.$post({ json: { ...whose, total } }), {
    done() {
      toast(`Cleared up after ${name}`);
      onClose();
    },
  });
  const hint =
    useServerName(brain) &&
    'Only what it stored for you in the team’s brain. For your private notes, choose the brain “This computer”.';
  return (
    <Dialog
      title={`Clear up after ${name}?`}
      onClose={onClose}
      action={clear}
      confirm={{ label: 'Clear up', danger: true, run: clear.mutate, disabled: total === 0 || pages.isPlaceholderData }}
    >
      <SelectField<string>
        label="What it stored in"
        hint={hint}
        value={hours}
        options={HOURS}
        onChange={(next) => setPeriod(periodOf(next))}
      />
      <Loaded read={pages}>
        {({ pages: [first, ...rest] }) =>
          first && (
            <>
              <p>{summaryOf(first.counts)}</p>
              {first.items.length > 0 && (
                <Scroller label="What it stored" className="card client-work">
                  {[first, ...rest]
                    .flatMap(({ items }) => items)
                    .map(({ key, kind, text, fate }) => (
                      <div key={key} className="row">
                        <Badge>{KINDS[kind]}</Badge>
                        <span className="grow excerpt" dir="auto">
                          {text}
                        </span>
                        <small>{FATES[fate]}</small>
                      </div>
                    ))}
                  <ShowMore pages={pages} />
                </Scroller>
              )}
            </>
          )
        }
      </Loaded>
      <SharedNotice brain={brain} />
    </Dialog>
  );
}
