import { CircleCheck, Pin } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { Decision } from '../../src-main/brain/review/choices.ts';
import { api, type Reply, useAction, useRead } from '../kit/api.ts';
import { Button } from '../kit/controls.tsx';
import { day, plural } from '../kit/format.ts';
import { Scroller } from '../kit/layout.tsx';
import { IN_BRAIN, LIVE_MS } from '../kit/shared-reads.ts';
import { Badge, Empty, Loaded } from '../kit/states.tsx';
import { DeadlineBadge } from '../memory/deadline.tsx';
import { SharedNotice } from '../memory/dialogs.tsx';
import { type InBrain, memoryHref } from '../memory/place.ts';
import { isPinned, TIER_NAMES } from '../memory/tiers.ts';
import { TeamMissing, Whereabouts } from '../memory/whereabouts.tsx';

type Pair = Reply<typeof api.today.review.$post>['pairs'][number];
type Note = Pair['older'];
type Made = { pair: Pair; keep: Decision['keep'] };

const CHOICES = [
  ['o', 'older', 'Keep the older'],
  ['b', 'both', 'Keep both'],
  ['n', 'newer', 'Keep the newer'],
] as const;

const KEPT = { older: 'Kept the older', both: 'Kept both', newer: 'Kept the newer' };

const keyOf = ({ older, newer }: Pair): string => `${older.id} ${newer.id}`;

const wordsAndGaps = (text: string): string[] => text.split(/([\p{L}\p{N}]+)/u);

function Side({ brain, title, note, other }: InBrain & { title: string; note: Note; other: Note }): ReactNode {
  const { id, content, truncated, tier, author, occurred_at, created_at } = note;
  const shared = new Set(wordsAndGaps(other.content.toLowerCase()));
  return (
    <Scroller label={title} className="card-form side">
      <div className="byline">
        <strong>{title}</strong>
        {[day(occurred_at ?? created_at), author].filter(Boolean).join(' · ')}
        {isPinned(tier) && (
          <Badge tone="info">
            <Pin /> {TIER_NAMES[tier]}
          </Badge>
        )}
        <Whereabouts brain={brain} item={note} />
        <DeadlineBadge {...note} />
        <a href={memoryHref(brain, id)}>{truncated ? 'Read all' : 'Open'}</a>
      </div>
      <p className="verbatim memory-text" dir="auto">
        {wordsAndGaps(content).map((piece, index) =>
          // biome-ignore lint/suspicious/noArrayIndexKey: a piece of text has no identity but its place.
          index % 2 && !shared.has(piece.toLowerCase()) ? <mark key={index}>{piece}</mark> : piece,
        )}
      </p>
    </Scroller>
  );
}

/** A key that is held down, or typed into a field or a dialog, decides nothing. */
function useKeys(actions: Record<string, () => void>): void {
  const onKey = useEffectEvent(({ key, repeat, metaKey, ctrlKey, altKey, target }: KeyboardEvent) => {
    if (repeat || metaKey || ctrlKey || altKey || (target as Element).closest('dialog, input, textarea, select'))
      return;
    actions[key.toLowerCase()]?.();
  });
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}

export function Review({ brain }: InBrain): ReactNode {
  const [made, setMade] = useState<Made[]>([]);
  const [isChecking, setChecking] = useState(false);
  const read = useRead([IN_BRAIN, 'review', brain], () => api.today.review.$post({ json: { brain } }), {
    every: isChecking ? LIVE_MS : undefined,
  });
  const { pairs = [], total = 0, unchecked = 0 } = read.data ?? {};
  if (isChecking !== unchecked > 0) setChecking(unchecked > 0);
  // The pair on screen stays there when others are found, so that a key press never lands on one that was not read.
  const [held, setHeld] = useState<Pair>();
  const settle = useAction(async ({ pair, keep, undo }: Made & { undo: boolean }) => {
    try {
      const reply = await api.today.settle.$post({
        json: { brain, older_id: pair.older.id, newer_id: pair.newer.id, keep, undo, private: pair.private },
      });
      setMade((all) => (undo ? all.slice(0, -1) : [...all, { pair, keep }]));
      return reply;
    } finally {
      const { data } = await read.refetch();
      setHeld(undo ? pair : data?.pairs[0]);
    }
  });
  if (!held && pairs[0] && read.isFetchedAfterMount && !settle.isPending) setHeld(pairs[0]);
  const last = made.at(-1);
  const choose = (keep: Made['keep']): void =>
    void (held && !settle.isPending && settle.mutate({ pair: held, keep, undo: false }));
  const undo = (): void => void (last && !settle.isPending && settle.mutate({ ...last, undo: true }));
  useKeys({ ...Object.fromEntries(CHOICES.map(([key, keep]) => [key, () => choose(keep)])), u: undo });

  const checking = unchecked > 0 && `Still comparing ${plural(unchecked, 'earlier note')}.`;
  return (
    <Loaded read={read}>
      {() => (
        <>
          {read.data?.team_missing && <TeamMissing />}
          {held ? (
            <>
              <div key={keyOf(held)} className="pair">
                <Side brain={brain} title="Older" note={{ ...held.older, private: held.private }} other={held.newer} />
                <Side brain={brain} title="Newer" note={{ ...held.newer, private: held.private }} other={held.older} />
              </div>
              <div className="choices">
                {CHOICES.map(([key, keep, label]) => (
                  <Button key={key} aria-keyshortcuts={key} onClick={() => choose(keep)}>
                    {label} <kbd aria-hidden>{key.toUpperCase()}</kbd>
                  </Button>
                ))}
              </div>
            </>
          ) : (
            <div className="card">
              <Empty icon={CircleCheck} title="Nothing to review">
                When two notes may conflict or repeat, they wait here.
              </Empty>
            </div>
          )}
          <div className="inline undo-bar">
            <span className="grow muted" role="status">
              {[last && `${KEPT[last.keep]}.`, total > 0 && `${plural(total, 'pair')} to go.`, checking]
                .filter(Boolean)
                .join(' ')}
            </span>
            {last && (
              <Button aria-keyshortcuts="u" onClick={undo}>
                Undo <kbd aria-hidden>U</kbd>
              </Button>
            )}
          </div>
          {held && !held.private && <SharedNotice brain={brain} />}
        </>
      )}
    </Loaded>
  );
}
