import { type ReactNode, useState } from 'react';
import type { TeamChange, TeamChanged } from '../../src-main/base/team.ts';
import { type Action, type ActionOptions, api, type Reply, useAction } from '../kit/api.ts';
import { Button } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';

/** The server's overview, and the id of the brain that it is of. */
export type Team = Reply<typeof api.team.overview.$post> & { brain: string };
export type Administered = Team & { admin: NonNullable<Team['admin']> };
export type Scope = Team['scope'];

export const SCOPE_NAMES: Record<Scope, string> = { read: 'Can read', write: 'Can write', admin: 'Admin' };
export const SCOPE_OPTIONS = Object.entries(SCOPE_NAMES) as [Scope, string][];
export const SCOPE_HINT =
  'A writer can add and correct, and erase their own work. An admin can erase anything, and manage the team.';

/** An account is an email address, or `key:` and a key's name. */
export const personOf = (account: string): string => account.replace(/^key:(.*)/, '$1 (key)');

export const useChange = ({ brain }: Team, options?: ActionOptions<TeamChanged>): Action<TeamChanged, TeamChange> =>
  useAction((change: TeamChange) => api.team.change.$post({ json: { brain, change } }), options);

type AskFirstProps = { team: Team; verb: string; what: string; change: TeamChange; children: ReactNode };

/** A row's button for a change that takes something away. `children` say what follows from it. */
export function AskFirst({ team, verb, what, change, children }: AskFirstProps): ReactNode {
  const [asking, setAsking] = useState(false);
  const close = (): void => setAsking(false);
  const action = useChange(team, { failsInPlace: true, done: close });
  function ask(): void {
    action.reset();
    setAsking(true);
  }
  return (
    <>
      <Button aria-label={`${verb} ${what}`} onClick={ask}>{`${verb}…`}</Button>
      {asking && (
        <Dialog
          title={`${verb} ${what}?`}
          onClose={close}
          action={action}
          confirm={{ label: verb, danger: true, run: () => action.mutate(change) }}
        >
          <p>{children}</p>
        </Dialog>
      )}
    </>
  );
}
