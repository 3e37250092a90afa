import { type ComponentType, type ReactNode, useState } from 'react';
import { useSignIn } from '../home/brain-row.tsx';
import { type Action, api, useAction } from '../kit/api.ts';
import { Button } from '../kit/controls.tsx';
import { go, useRoute } from '../kit/route.ts';
import { type Status, useStatus } from '../kit/shared-reads.ts';
import { Notice } from '../kit/states.tsx';
import { OutboxDialog } from './outbox-dialog.tsx';
import { BrainRepair, CallsRepair, SettingsRepair } from './repair-dialogs.tsx';

type Problem = Status['problems'][number];
type Repairable = Extract<Problem['remedy'], { kind: 'repair' }>['file'] | 'outbox';

const REPAIRS: Record<Repairable, ComponentType<{ onClose(): void }>> = {
  brain: BrainRepair,
  calls: CallsRepair,
  settings: SettingsRepair,
  outbox: OutboxDialog,
};

export const useDismiss = (): Action<object, string> =>
  useAction((id: string) => api.clients.dismiss.$post({ json: { id } }));

/** Whether one of these parts has a problem, which the page then need not report in other words. */
export const useIsTroubled = (...parts: string[]): boolean =>
  useStatus().data?.problems.some(({ part }) => parts.includes(part)) ?? false;

/** Each problem with its button, the same on every page. */
export function Problems({ problems }: { problems: Problem[] }): ReactNode {
  const { page } = useRoute();
  const [repairing, setRepairing] = useState<Repairable>();
  const signIn = useSignIn();
  const dismiss = useDismiss();
  const checkAgain = useAction(() => api.diagnostics.checks.$get());
  const Repair = repairing && REPAIRS[repairing];

  function buttonOf({ remedy, remedyLabel }: Problem): ReactNode {
    if (remedy.kind === 'sign-in') return <Button onClick={() => signIn.mutate(remedy.brain)}>{remedyLabel}</Button>;
    if (remedy.kind === 'repair') return <Button onClick={() => setRepairing(remedy.file)}>{remedyLabel}</Button>;
    if (remedy.kind === 'outbox') return <Button onClick={() => setRepairing('outbox')}>{remedyLabel}</Button>;
    if (remedy.page !== page) return <Button onClick={() => go(remedy.page)}>{remedyLabel}</Button>;
    return (
      <Button busy={checkAgain.isPending} onClick={() => checkAgain.mutate()}>
        Try again
      </Button>
    );
  }

  return (
    <>
      {problems.map(({ client, ...problem }) => (
        <Notice
          key={problem.id}
          tone="warn"
          title={problem.title}
          action={
            <>
              {client && (
                <Button look="quiet" onClick={() => dismiss.mutate(client)}>
                  Dismiss
                </Button>
              )}
              {buttonOf(problem)}
            </>
          }
        >
          {problem.detail}
        </Notice>
      ))}
      {Repair && <Repair onClose={() => setRepairing(undefined)} />}
    </>
  );
}

/** In place of a page, or a part of one, that a problem leaves with nothing true to show. */
export function UnlessTroubled({ part, children }: { part: string; children: ReactNode }): ReactNode {
  const problems = useStatus().data?.problems.filter((problem) => problem.part === part) ?? [];
  return problems.length > 0 ? <Problems problems={problems} /> : children;
}
