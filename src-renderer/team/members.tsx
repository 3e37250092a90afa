import { type ReactNode, useState } from 'react';
import { writeInvitation } from '../../src-main/base/invitation.ts';
import { Button, CopyButton, Select, SelectField, TextField } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { Row, Section } from '../kit/layout.tsx';
import { Badge } from '../kit/states.tsx';
import {
  type Administered,
  AskFirst,
  SCOPE_HINT,
  SCOPE_NAMES,
  SCOPE_OPTIONS,
  type Scope,
  useChange,
} from './changes.tsx';

type Member = Administered['admin']['members'][number];

function AddDialog({ team, onClose }: { team: Administered; onClose(): void }): ReactNode {
  const [email, setEmail] = useState('');
  const [scope, setScope] = useState<Scope>(team.sign_in?.scope ?? 'write');
  const add = useChange(team, { failsInPlace: true, done: onClose });
  const run = (): void => add.mutate({ change: 'member', email, scope });
  return (
    <Dialog title="Add a member" onClose={onClose} action={add} confirm={{ label: 'Add', run }}>
      <TextField
        label="Email address"
        hint="This sets their access before they first sign in. No message is sent: give them the invitation."
        placeholder={`name@${team.sign_in?.domain}`}
        type="email"
        required
        value={email}
        onChange={setEmail}
      />
      <SelectField label="Access" hint={SCOPE_HINT} value={scope} options={SCOPE_OPTIONS} onChange={setScope} />
    </Dialog>
  );
}

function MemberRow({ team, member: { email, scope, status } }: { team: Administered; member: Member }): ReactNode {
  const update = useChange(team, { said: 'Saved' });
  if (email === team.account) {
    return (
      <Row title={email} detail={SCOPE_NAMES[scope]}>
        <Badge>You</Badge>
      </Row>
    );
  }
  if (status === 'blocked') {
    return (
      <Row title={email}>
        <Badge tone="bad">Blocked</Badge>
        <Button
          aria-label={`Unblock ${email}`}
          onClick={() => update.mutate({ change: 'member', email, blocked: false })}
        >
          Unblock
        </Button>
      </Row>
    );
  }
  return (
    <Row title={email} detail={status !== 'active' && 'Has not signed in yet'}>
      <Select
        label={`Access of ${email}`}
        value={scope}
        options={SCOPE_OPTIONS}
        onChange={(next) => update.mutate({ change: 'member', email, scope: next })}
      />
      <AskFirst team={team} verb="Block" what={email} change={{ change: 'member', email, blocked: true }}>
        They lose access at once, and so do their connected apps. What they wrote stays. If you gave them a key, revoke
        that too.
      </AskFirst>
    </Row>
  );
}

/** The people who sign in with Google. */
export function Members({ team }: { team: Administered }): ReactNode {
  const [adding, setAdding] = useState(false);
  const { sign_in, admin } = team;
  if (!sign_in && admin.members.length === 0) return null;
  return (
    <Section title="Members" actions={sign_in && <Button onClick={() => setAdding(true)}>Add a member…</Button>}>
      <div className="card">
        {sign_in ? (
          <Row
            title={`Anyone at ${sign_in.domain}`}
            detail={`${SCOPE_NAMES[sign_in.scope]}, after signing in with Google`}
          >
            <CopyButton text={() => writeInvitation(team)}>Copy invitation</CopyButton>
          </Row>
        ) : (
          <Row title="Google sign-in is off" detail="These people cannot get in until it is on again." />
        )}
        {admin.members.map((member) => (
          <MemberRow key={member.email} team={team} member={member} />
        ))}
      </div>
      {adding && <AddDialog team={team} onClose={() => setAdding(false)} />}
    </Section>
  );
}
