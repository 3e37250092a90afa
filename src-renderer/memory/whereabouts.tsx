import { Lock, Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStatus } from '../kit/shared-reads.ts';
import { Badge, Notice } from '../kit/states.tsx';
import { type InBrain, type Memory, useServerName } from './place.ts';

/** Marks what the team cannot see. For a member of one, that is all of this computer's brain. */
export function Whereabouts({ brain, item }: InBrain & { item: Pick<Memory, 'private' | 'queued'> }): ReactNode {
  const isMember = useStatus().data?.brains.some(({ access }) => access);
  const isLocal = useServerName(brain) === undefined;
  if (item.queued) {
    return (
      <Badge tone="warn">
        <Send /> Not sent yet
      </Badge>
    );
  }
  return (
    (item.private || (isMember && isLocal)) && (
      <Badge>
        <Lock /> Private
      </Badge>
    )
  );
}

export const TeamMissing = (): ReactNode => (
  <Notice tone="warn" title="Your team’s server cannot be reached, so this is only what is on this computer." />
);
