import { Pin } from 'lucide-react';
import type { ReactNode } from 'react';
import { day } from '../kit/format.ts';
import { Badge } from '../kit/states.tsx';
import { DeadlineBadge } from './deadline.tsx';
import { type InBrain, type Memory, memoryHref } from './place.ts';
import { isPinned, TIER_NAMES } from './tiers.ts';
import { Whereabouts } from './whereabouts.tsx';

type Why = NonNullable<Memory['why']>;

const EXCERPT_LENGTH = 400;

const SIGNALS: Record<string, string> = {
  meaning: 'similar meaning',
  neighbours: 'next to a match',
  author: 'its author',
  date: 'its date',
  tier: 'pinned',
};

function reasonOf({ terms, signals }: Why): string {
  const words = terms.length > 0 ? [terms.map((term) => `“${term}”`).join(', ')] : [];
  return [
    ...words,
    ...signals.filter((signal) => signal !== 'keywords').map((signal) => SIGNALS[signal] ?? signal),
  ].join(' + ');
}

function highlighted(text: string, terms: string[] = []): ReactNode {
  if (terms.length === 0) return text;
  // A word also matches in its singular or with another ending.
  const roots = terms.map((term) => term.replace(/[^\p{L}\p{N}]/gu, '.').replace(/(?<=.{3})s$/, ''));
  const anyTerm = new RegExp(`(?<![a-z])((?:${roots.join('|')})[a-z]*)`, 'iu');
  // biome-ignore lint/suspicious/noArrayIndexKey: a piece of text has no identity but its place.
  return text.split(anyTerm).map((piece, index) => (index % 2 ? <mark key={index}>{piece}</mark> : piece));
}

export function Excerpt({ text, terms, muted }: { text: string; terms?: string[]; muted?: boolean }): ReactNode {
  return (
    <div className={muted ? 'excerpt muted' : 'excerpt'} dir="auto">
      {highlighted(text.slice(0, EXCERPT_LENGTH), terms)}
    </div>
  );
}

function datesOf({ occurred_at, created_at }: Memory): string {
  const [happened, stored] = [day(occurred_at ?? created_at), day(created_at)];
  return happened === stored ? stored : `${happened} (stored ${stored})`;
}

type Props = InBrain & {
  memory: Memory;
  terms?: string[];
  clientName?: string;
  isOpen?: boolean;
  children?: ReactNode;
};

export function MemoryItem({ brain, memory, terms, clientName, isOpen, children }: Props): ReactNode {
  const { id, content, why, tier, domain, author, client, superseded } = memory;
  return (
    <li className="memory">
      {children}
      <a href={memoryHref(brain, id)} aria-current={isOpen}>
        <Excerpt text={content} terms={terms ?? why?.terms} muted={superseded} />
        <div className="byline">
          <Whereabouts brain={brain} item={memory} />
          {isPinned(tier) && (
            <Badge tone="info">
              <Pin /> {TIER_NAMES[tier]}
            </Badge>
          )}
          <DeadlineBadge {...memory} />
          {superseded && <Badge>Corrected since</Badge>}
          {[datesOf(memory), author, clientName ?? client, domain !== 'default' && domain].filter(Boolean).join(' · ')}
          {why && <span className="info">Found by {reasonOf(why)}</span>}
        </div>
      </a>
    </li>
  );
}
