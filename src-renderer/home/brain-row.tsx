import { Laptop, Server } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Action, api, useAction } from '../kit/api.ts';
import { Button, CopyButton } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { moment } from '../kit/format.ts';
import { ProgressWithCancel } from '../kit/job.tsx';
import { Row } from '../kit/layout.tsx';
import { type Brain, useWindowInfo } from '../kit/shared-reads.ts';
import { Badge, Notice } from '../kit/states.tsx';
import { toast } from '../kit/toasts.tsx';

type Access = NonNullable<Brain['access']>;

const STATES = {
  'signed-in': <Badge tone="good">Signed in</Badge>,
  'signed-out': <Badge tone="warn">Not signed in</Badge>,
  expired: <Badge tone="warn">Sign-in expired</Badge>,
  pending: <Badge tone="info">Waiting for the browser</Badge>,
};

function StateBadge({ state, method, reachable, problem }: Access): ReactNode {
  if (reachable === false) return <Badge tone="bad">Unreachable</Badge>;
  if (state === 'signed-in' && problem) return <Badge tone="bad">Refused</Badge>;
  return state === 'expired' && method === 'key' ? <Badge tone="bad">Key refused</Badge> : STATES[state];
}

/** The badge and the button already say that nobody has signed in, or that the browser is waiting. */
function Reason({ state, problem }: Access): ReactNode {
  if (!problem || (problem.code === 'auth.sign-in-required' && state !== 'expired')) return null;
  return <p className="bad">{`${problem.message} ${problem.fix}`}</p>;
}

export const useSignIn = (): Action<object, string> =>
  useAction((brain: string) => api.brains['sign-in'].$post({ json: { brain } }));

function accountLine({ state, method, account, company, scope, expires_at, kept_in }: Access): string {
  if (state !== 'signed-in') return 'Your team’s shared brain.';
  const who = method === 'key' ? `Using ${account ? `the key “${account.replace(/^key:/, '')}”` : 'a key'}` : account;
  return [
    `${who}${company ? ` in ${company}, with ${scope} access` : ''}.`,
    expires_at && `Valid until ${moment(expires_at)}, and renews by itself.`,
    kept_in === 'memory' && 'There is no keychain, so it lasts until you quit.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** One brain: where it is, who uses it, and the way in or out. */
export function BrainRow({ brain }: { brain: Brain }): ReactNode {
  const { id, label, access, clients, canSignIn, canSignOut } = brain;
  const folder = useWindowInfo().data?.dataFolder;
  const signIn = useSignIn();
  const signOut = useAction(() => api.brains['sign-out'].$post({ json: { brain: id } }), {
    done: ({ revoked }) => revoked === false || toast(usesKey ? 'The key is removed' : 'Signed out'),
  });
  const cancelSignIn = useAction(() => api.brains['cancel-sign-in'].$post({ json: { brain: id } }));
  const [askingAboutKey, setAskingAboutKey] = useState(false);
  const usesKey = access?.method === 'key';
  const link = access?.url;

  function removeKey(): void {
    setAskingAboutKey(false);
    signOut.mutate();
  }

  return (
    <section aria-label={label}>
      <Row
        icon={<span className="tile">{access ? <Server /> : <Laptop />}</span>}
        title={
          <>
            {label} {access && <StateBadge {...access} />}
          </>
        }
        detail={
          <>
            <p>{access ? accountLine(access) : `Private to you, in ${folder ?? 'the data folder'}`}</p>
            {access && <Reason {...access} />}
            {clients.length > 0 && <p>Used by {clients.join(', ')}</p>}
          </>
        }
      >
        {canSignIn && !link && (
          <Button look="primary" busy={signIn.isPending} onClick={() => signIn.mutate(id)}>
            Sign in with Google
          </Button>
        )}
        {canSignOut && !canSignIn && (
          <Button busy={signOut.isPending} onClick={() => (usesKey ? setAskingAboutKey(true) : signOut.mutate())}>
            {usesKey ? 'Remove key…' : 'Sign out'}
          </Button>
        )}
      </Row>
      {link && (
        <div className="row-extra stack">
          <Notice
            tone="info"
            title="Finish signing in in your browser"
            action={<CopyButton text={() => link}>Copy link</CopyButton>}
          >
            If no page opened, paste the link into a browser on this computer.
          </Notice>
          <ProgressWithCancel stopping={cancelSignIn.isPending} cancel={() => cancelSignIn.mutate()} />
        </div>
      )}
      {signOut.data?.revoked === false && access?.state === 'signed-out' && (
        <div className="row-extra">
          <Notice answers tone="warn" title="You are signed out here, but nothing was revoked">
            Google could not be told. To withdraw the access, remove it under Security in your Google account.
          </Notice>
        </div>
      )}
      {askingAboutKey && (
        <Dialog
          title="Remove the key?"
          onClose={() => setAskingAboutKey(false)}
          confirm={{ label: 'Remove key', danger: true, run: removeKey }}
        >
          <p>
            To use {label} again you will need your own copy of this key, or a new one from whoever runs the server.
          </p>
        </Dialog>
      )}
    </section>
  );
}
