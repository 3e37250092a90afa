import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Reply, useRead } from '../kit/api.ts';
import { Button, SelectField } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { memoryCount, plural } from '../kit/format.ts';
import { useJob } from '../kit/job.tsx';
import { useRoute } from '../kit/route.ts';
import { toast } from '../kit/toasts.tsx';
import { SharedNotice } from './dialogs.tsx';
import { type Fact, type InBrain, openMemory, statementOf } from './place.ts';

const EARLIER = [
  ['keep', 'Keep as history, never recalled'],
  ['erase', 'Forget as well'],
  ['restore', 'Make the last one current again'],
] as const;

const confirmation = (what: string, { erasing, warning }: Reply<typeof api.memory.forget.$post>): string =>
  [`Forgot ${what}`, warning ?? (erasing && 'The last traces are still being removed from the disk.')]
    .filter(Boolean)
    .join('. ');

/** A private note can be open among the team's. */
type Place = InBrain & { isPrivate?: boolean };

export function ForgetDialog({
  brain,
  isPrivate,
  ids,
  onClose,
}: Place & { ids: string[]; onClose(): void }): ReactNode {
  const { id: openId = '' } = useRoute().params;
  const [earlier, setEarlier] = useState<(typeof EARLIER)[number][0]>('keep');
  const isOne = ids.length === 1;
  const json = { brain, id: ids[0] ?? '' };
  const versions = useRead(['earlier', json], () => api.memory.earlier.$post({ json }), { enabled: isOne });
  const forget = useJob('forget', () => api.memory.forget.$post({ json: { brain, ids, earlier } }), {
    done(result) {
      toast(confirmation(memoryCount(result.forgotten), result));
      onClose();
      if (ids.includes(openId)) openMemory(brain);
    },
  });
  const versionsLabel = isOne
    ? versions.data?.length && `Its ${plural(versions.data.length, 'earlier version')}`
    : 'Earlier versions of any corrections';
  return (
    <Dialog
      title={isOne ? 'Forget this memory?' : `Forget ${memoryCount(ids.length)}?`}
      onClose={onClose}
      action={forget}
      confirm={{ label: 'Forget', danger: true, run: forget.mutate, disabled: versions.isLoading }}
    >
      <p>The text is erased, with its links and facts. This cannot be undone.</p>
      {versionsLabel ? (
        <SelectField label={versionsLabel} value={earlier} options={EARLIER} onChange={setEarlier} />
      ) : null}
      {!isPrivate && <SharedNotice brain={brain} />}
    </Dialog>
  );
}

function ForgetFactDialog({ brain, isPrivate, fact, onClose }: Place & { fact: Fact; onClose(): void }): ReactNode {
  const json = { brain, ids: [fact.id], earlier: 'keep' as const };
  const forget = useJob('forget', () => api.memory.forget.$post({ json }), {
    done(result) {
      toast(confirmation('the fact', result));
      onClose();
    },
  });
  return (
    <Dialog
      title="Forget this fact?"
      onClose={onClose}
      action={forget}
      confirm={{ label: 'Forget', danger: true, run: forget.mutate }}
    >
      <p dir="auto">
        <strong>{statementOf(fact)}</strong>
      </p>
      <p>
        It is erased, and a fact that it replaced holds again.{' '}
        {fact.memory_id && 'The text of any memory that states it stays.'} This cannot be undone.
      </p>
      {!isPrivate && <SharedNotice brain={brain} />}
    </Dialog>
  );
}

export function ForgetFact({ fact, ...place }: Place & { fact: Fact }): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button look="quiet" icon={Trash2} title={`Forget: ${statementOf(fact)}`} onClick={() => setAsking(true)} />
      {asking && <ForgetFactDialog {...place} fact={fact} onClose={() => setAsking(false)} />}
    </>
  );
}
