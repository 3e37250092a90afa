import { type ReactNode, useId, useState } from 'react';
import { Button, Checkbox, TextField } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { Row, Section } from '../kit/layout.tsx';
import { useHealth } from '../kit/shared-reads.ts';
import { Notice } from '../kit/states.tsx';
import { type Administered, AskFirst, personOf, useChange } from './changes.tsx';

type Restriction = Administered['admin']['domains'][number];

type RestrictProps = { team: Administered; editing?: Restriction; onClose(): void };

function RestrictDialog({ team, editing, onClose }: RestrictProps): ReactNode {
  const { members, keys, domains } = team.admin;
  const [domain, setDomain] = useState(editing?.domain ?? '');
  const [chosen, setChosen] = useState(editing?.accounts ?? [team.account]);
  const [others, setOthers] = useState('');
  const restrict = useChange(team, { failsInPlace: true, done: onClose });
  const inUse = useHealth(team.brain).data?.domains.map((entry) => entry.domain);
  const suggestions = useId();

  const known = new Set([
    ...members.map(({ email }) => email).filter((email) => !email.startsWith('former:')),
    ...keys.map(({ account }) => account),
    ...(editing?.accounts ?? []),
  ]);
  const accounts = [...chosen, ...others.split(/[\s,;]+/).filter(Boolean)];
  const name = domain.trim().toLowerCase();
  const isTaken = !editing && domains.some((other) => other.domain.toLowerCase() === name);
  const isUnused = name && !isTaken && inUse?.every((other) => other.toLowerCase() !== name);
  const run = (): void => restrict.mutate({ change: 'restrict-domain', domain, accounts });
  return (
    <Dialog
      title={editing ? `Who may use ${domain}?` : 'Restrict a domain'}
      onClose={onClose}
      action={restrict}
      confirm={{ label: editing ? 'Save' : 'Restrict', run, disabled: !name || isTaken || accounts.length === 0 }}
    >
      {!editing && (
        <TextField
          label="Domain"
          hint={
            isTaken
              ? 'It is restricted already. Use Change beside its name.'
              : isUnused
                ? 'You can see nothing stored under this name yet. Check the spelling, or restrict it ahead of its use.'
                : 'To everyone who is not ticked, it will not exist.'
          }
          placeholder="board"
          list={suggestions}
          value={domain}
          onChange={setDomain}
        />
      )}
      <datalist id={suggestions}>
        {inUse?.map((option) => (
          <option key={option} value={option} />
        ))}
      </datalist>
      {[...known].map((account) => (
        <Checkbox
          key={account}
          checked={chosen.includes(account)}
          onChange={(on) => setChosen(on ? [...chosen, account] : chosen.filter((other) => other !== account))}
        >
          {personOf(account)}
        </Checkbox>
      ))}
      {team.sign_in && (
        <TextField
          label="Others"
          hint="Email addresses of people who have not signed in yet."
          value={others}
          onChange={setOthers}
        />
      )}
      {!accounts.includes(team.account) && <Notice tone="warn" title="You will not see this domain yourself" />}
    </Dialog>
  );
}

export function Domains({ team }: { team: Administered }): ReactNode {
  const [dialog, setDialog] = useState<{ editing?: Restriction }>();
  const { domains } = team.admin;
  return (
    <Section title="Restricted domains" actions={<Button onClick={() => setDialog({})}>Restrict a domain…</Button>}>
      <div className="card">
        {domains.length === 0 && <Row title="None" detail="Everyone in the team can read every domain." />}
        {domains.map(({ domain, accounts }) => (
          <Row key={domain} title={domain} detail={`Only ${accounts.map(personOf).join(', ')}`}>
            <Button aria-label={`Change ${domain}`} onClick={() => setDialog({ editing: { domain, accounts } })}>
              Change…
            </Button>
            <AskFirst team={team} verb="Unrestrict" what={domain} change={{ change: 'open-domain', domain }}>
              The whole team will be able to read all that is in it, including what was written while it was restricted.
            </AskFirst>
          </Row>
        ))}
      </div>
      {dialog && <RestrictDialog team={team} {...dialog} onClose={() => setDialog(undefined)} />}
    </Section>
  );
}
