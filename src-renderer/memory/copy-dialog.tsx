import { type ReactNode, useState } from 'react';
import { api, type Reply, useRead } from '../kit/api.ts';
import { Checkbox } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { count, memoryCount, plural } from '../kit/format.ts';
import { useJob } from '../kit/job.tsx';
import { type Brain, IN_BRAIN } from '../kit/shared-reads.ts';
import { toast } from '../kit/toasts.tsx';
import type { InBrain } from './place.ts';

type Report = Reply<typeof api.memory.copy.$post>;

const NOT_COPIED: Record<Exclude<keyof Report, 'copied'>, string> = {
  present: 'Your team already had',
  outdated: 'Kept here, because they have been corrected since',
  identity: 'Kept here, because they say who you are',
  disputed: 'Kept here, because a teammate has corrected the same note in another way',
  forgotten: 'Forgotten meanwhile',
  linksLeft: 'Links left out, because the note at the other end was not copied with them',
  factsLeft: 'Facts left out, because their note states too many',
};

const headline = ({ copied }: Report): string => `Copied ${memoryCount(copied)} to your team`;

const exceptions = (report: Report): string[] =>
  Object.entries(NOT_COPIED).flatMap(([outcome, words]) => {
    const number = report[outcome as keyof Report];
    return number > 0 ? `${words}: ${count(number)}` : [];
  });

type Props = InBrain & { ids: string[]; team: Brain; onClose(): void; onDone(): void };

export function CopyDialog({ brain, ids, team, onClose, onDone }: Props): ReactNode {
  const [withIdentity, setWithIdentity] = useState(false);
  const identities = useRead([IN_BRAIN, 'identities', brain], () =>
    api.memory.ids.$post({ json: { brain, filter: { domain: '*', tier: 0 } } }),
  ).data?.filter((id) => ids.includes(id)).length;
  const copy = useJob('copy', () => api.memory.copy.$post({ json: { brain, ids, to: team.id, withIdentity } }), {
    done(report) {
      toast(headline(report));
      onDone();
      if (exceptions(report).length === 0) onClose();
    },
  });

  if (copy.data) {
    return (
      <Dialog title={headline(copy.data)} onClose={onClose}>
        {exceptions(copy.data).map((line) => (
          <p key={line}>{line}</p>
        ))}
      </Dialog>
    );
  }
  return (
    <Dialog
      title={`Copy ${memoryCount(ids.length)} to your team?`}
      onClose={onClose}
      action={copy}
      confirm={{ label: 'Copy', run: copy.mutate }}
    >
      <p>
        Everyone on {team.label} will be able to read them, with their facts and the links between them. Your own copies
        stay here. A correction replaces the team’s copy of what it corrected.
      </p>
      {identities ? (
        <Checkbox checked={withIdentity} onChange={setWithIdentity}>
          Also share {plural(identities, 'identity note')}. Every member’s AI apps would take that as who they are.
        </Checkbox>
      ) : null}
    </Dialog>
  );
}
