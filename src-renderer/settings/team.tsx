import { type ReactNode, useState } from 'react';
import { readInvitation } from '../../src-main/base/invitation.ts';
import { BrainRow } from '../home/brain-row.tsx';
import { api, type Reply, useAction } from '../kit/api.ts';
import { Button, TextField } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { memoryCount } from '../kit/format.ts';
import { useJob } from '../kit/job.tsx';
import { go } from '../kit/route.ts';
import { useHealth, useStatus } from '../kit/shared-reads.ts';
import { Loading, Notice } from '../kit/states.tsx';
import { toast } from '../kit/toasts.tsx';
import { OwnServerNotices } from './own-server.tsx';

function warnOfKeptKey({ keyKept }: Reply<typeof api.settings.leave.$post>): void {
  if (keyKept) toast(`The key of the server that you left is still on this computer. ${keyKept.message}`, 'bad');
}

export function CopyOffer(): ReactNode {
  const local = useHealth('local').data?.memory_count;
  if (!local) return null;
  const choose = <Button onClick={() => go('memory', { brain: 'local' })}>Choose memories to copy</Button>;
  return (
    <Notice tone="info" title={`You have ${memoryCount(local)} on this computer`} action={choose}>
      Your team sees only those that you copy.
    </Notice>
  );
}

export function JoinDialog({ onClose }: { onClose(): void }): ReactNode {
  const brain = useStatus().data?.brains[0];
  const [address, setAddress] = useState(brain?.access?.server ?? '');
  const [key, setKey] = useState('');
  const join = useJob('join', () => api.settings.join.$post({ json: { address, key } }), { done: warnOfKeptKey });

  if (join.isSuccess) {
    return (
      <Dialog title="Your team’s brain" onClose={onClose}>
        <div className="card">{brain?.access ? <BrainRow brain={brain} /> : <Loading />}</div>
        {brain?.access?.state === 'signed-in' && <CopyOffer />}
      </Dialog>
    );
  }
  return (
    <Dialog title="Join a team" onClose={onClose} action={join} confirm={{ label: 'Join', run: join.mutate }}>
      <TextField
        label="Invitation or server address"
        hint="Your team’s admin can give you one."
        placeholder="https://brain.example.com"
        required
        spellCheck={false}
        value={address}
        onChange={setAddress}
      />
      {!readInvitation(address)?.key && (
        <TextField
          label="Key"
          hint="Leave it empty to sign in with Google."
          type="password"
          value={key}
          onChange={setKey}
        />
      )}
    </Dialog>
  );
}

export function LeaveDialog({ onClose }: { onClose(): void }): ReactNode {
  const usesKey = useStatus().data?.brains[0]?.access?.method === 'key';
  const leave = useAction(() => api.settings.leave.$post(), {
    failsInPlace: true,
    done(departure) {
      warnOfKeptKey(departure);
      onClose();
    },
  });
  return (
    <Dialog
      title="Go back to this computer’s brain?"
      onClose={onClose}
      action={leave}
      confirm={{ label: 'Use this computer', run: leave.mutate }}
    >
      <p>
        New memories will be kept here, and your AI apps will no longer see the team’s. Nothing is deleted from the
        server.
      </p>
      <OwnServerNotices />
      {usesKey && <p>Your key is removed from this computer. To join again you will need it, or a new one.</p>}
    </Dialog>
  );
}
