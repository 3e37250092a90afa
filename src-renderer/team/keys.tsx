import { type ReactNode, useState } from 'react';
import { writeInvitation } from '../../src-main/base/invitation.ts';
import { Button, CopyButton, Select, SelectField, TextField } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { day } from '../kit/format.ts';
import { Code, Row, Section } from '../kit/layout.tsx';
import { Badge, Notice } from '../kit/states.tsx';
import {
  type Administered,
  AskFirst,
  SCOPE_HINT,
  SCOPE_NAMES,
  SCOPE_OPTIONS,
  type Scope,
  useChange,
} from './changes.tsx';

function InviteDialog({ team, onClose }: { team: Administered; onClose(): void }): ReactNode {
  const [name, setName] = useState('');
  const [scope, setScope] = useState<Scope>('write');
  const create = useChange(team, { failsInPlace: true });
  const key = create.data?.key;
  if (key) {
    const invitation = writeInvitation({ ...team, key });
    return (
      <Dialog title={`Invitation for ${name}`} onClose={onClose}>
        <p>Send it privately: whoever has it can act as {name}. It is shown only this once.</p>
        <Code label="Invitation">{invitation}</Code>
        <div className="inline">
          <CopyButton text={() => invitation}>Copy invitation</CopyButton>
          <CopyButton text={() => key}>Copy the key alone</CopyButton>
        </div>
      </Dialog>
    );
  }
  const { keys, domains } = team.admin;
  // A restricted domain may still name a key that was revoked.
  const inUse = [...keys.map(({ account }) => account), ...domains.flatMap(({ accounts }) => accounts)];
  const isTaken = inUse.includes(`key:${name.trim()}`);
  const run = (): void => create.mutate({ change: 'create-key', name, scope });
  return (
    <Dialog
      title="Invite with a key"
      onClose={onClose}
      action={create}
      confirm={{ label: 'Create key', run, disabled: !name.trim() }}
    >
      <TextField
        label="Name"
        hint="The person or script that will hold it. It is shown on what they write."
        maxLength={80}
        value={name}
        onChange={setName}
      />
      {isTaken && (
        <Notice tone="warn" title="That name is in use">
          Keys with one name count as one person, with the same restricted domains. For someone else, choose another.
        </Notice>
      )}
      <SelectField label="Access" hint={SCOPE_HINT} value={scope} options={SCOPE_OPTIONS} onChange={setScope} />
    </Dialog>
  );
}

function KeyRow({ team, record }: { team: Administered; record: Administered['admin']['keys'][number] }): ReactNode {
  const { id, account, scope, created_at, own } = record;
  const name = account.slice('key:'.length);
  const update = useChange(team, { said: 'Saved' });
  if (own) {
    return (
      <Row title={name} detail={SCOPE_NAMES[scope]}>
        <Badge>You</Badge>
      </Row>
    );
  }
  return (
    <Row title={name} detail={`Made ${day(created_at)}`}>
      <Select
        label={`Access of the key of ${name}`}
        value={scope}
        options={SCOPE_OPTIONS}
        onChange={(next) => update.mutate({ change: 'key-scope', id, scope: next })}
      />
      <AskFirst team={team} verb="Revoke" what={`the key of ${name}`} change={{ change: 'revoke-key', id }}>
        It stops working at once, and so do the apps that were connected with it. This cannot be undone.
      </AskFirst>
    </Row>
  );
}

export function Keys({ team }: { team: Administered }): ReactNode {
  const [inviting, setInviting] = useState(false);
  const { keys } = team.admin;
  return (
    <Section title="Keys" actions={<Button onClick={() => setInviting(true)}>Invite with a key…</Button>}>
      <div className="card">
        {keys.length === 0 && <Row title="No keys" detail="A key lets in a script, or someone who cannot sign in." />}
        {keys.map((record) => (
          <KeyRow key={record.id} team={team} record={record} />
        ))}
      </div>
      {inviting && <InviteDialog team={team} onClose={() => setInviting(false)} />}
    </Section>
  );
}
