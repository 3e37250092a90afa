import type { UseQueryResult } from '@tanstack/react-query';
import { UserRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Reply, useAction, useRead } from '../kit/api.ts';
import { Button, Form } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { Code, Diff, Facts, PageLayout, Row, Section } from '../kit/layout.tsx';
import { PathField } from '../kit/path-field.tsx';
import { hrefOf } from '../kit/route.ts';
import { LIVE_MS } from '../kit/shared-reads.ts';
import { Badge, Empty, Failure, Loaded, Notice } from '../kit/states.tsx';
import { toast } from '../kit/toasts.tsx';
import { Rulings } from './rulings.tsx';

type Persona = Reply<typeof api.personas.$get>['personas'][number];
type Difference = Reply<typeof api.personas.difference.$post>;

const STATES: Record<Persona['state'], string> = {
  pinned: 'Pinned',
  edited: 'Edited',
  missing: 'Missing',
  unlisted: 'Not pinned',
  unreadable: 'Unreadable',
};

const Hash = ({ value }: { value: string | null }): ReactNode => (
  <code title={value ?? undefined}>{value?.slice(0, 12) ?? 'none'}</code>
);

const useDifference = ({ file, actualHash }: Persona): UseQueryResult<Difference> =>
  useRead(['difference', file, actualHash], () => api.personas.difference.$post({ json: { file } }), {
    keepLast: true,
  });

/** `seen` stays as it was when the dialog opened, so that a later edit is never pinned unread. */
function RepinDialog({ seen, onClose }: { seen: Difference; onClose(): void }): ReactNode {
  const repin = useAction(() => api.personas.repin.$post({ json: { file: seen.file, hash: seen.actualHash } }), {
    said: `${seen.title} is pinned`,
    failsInPlace: true,
    done: onClose,
  });
  return (
    <Dialog
      title={`Pin this change to ${seen.title}?`}
      onClose={onClose}
      action={repin}
      confirm={{ label: 'Pin', run: repin.mutate }}
    >
      <p>From now on, your virtual team follows the changed text. Check that you meant every line.</p>
      <Diff label="Change to pin" text={seen.patch} />
    </Dialog>
  );
}

function RestoreDialog({ shown, onClose }: { shown: Difference; onClose(): void }): ReactNode {
  const restore = useAction(() => api.personas.restore.$post({ json: { file: shown.file } }), {
    failsInPlace: true,
    done([change]) {
      onClose();
      toast(change?.keptAt ? `Restored. The replaced text is kept in ${change.keptAt}` : 'Restored');
    },
  });
  const isUnlisted = shown.state === 'unlisted';
  return (
    <Dialog
      title={isUnlisted ? `Move ${shown.file} out of the folder?` : `Restore ${shown.title}?`}
      onClose={onClose}
      action={restore}
      confirm={{
        label: isUnlisted ? 'Move it out' : 'Restore',
        danger: shown.state !== 'missing',
        run: restore.mutate,
      }}
    >
      <p>
        {shown.state === 'missing'
          ? 'The pinned text is put back.'
          : 'The changes to this file are taken out of the folder. A copy is kept in replaced-personas, in the data folder.'}
      </p>
      {!shown.problem && <Diff label="Change to undo" text={shown.patch} />}
    </Dialog>
  );
}

function Drift({ persona, own }: { persona: Persona; own: boolean }): ReactNode {
  const [confirming, setConfirming] = useState<Difference>();
  const [restoring, setRestoring] = useState(false);
  return (
    <div className="row-extra stack">
      <Loaded read={useDifference(persona)}>
        {(difference) => (
          <>
            {persona.problem ?? <Diff label={`Difference in ${persona.file}`} text={difference.patch} />}
            <div className="inline">
              <Button look="primary" onClick={() => setRestoring(true)}>
                {persona.state === 'unlisted' ? 'Move it out…' : 'Restore…'}
              </Button>
              {restoring && <RestoreDialog shown={difference} onClose={() => setRestoring(false)} />}
              {own && !persona.problem && <Button onClick={() => setConfirming(difference)}>Pin this change…</Button>}
            </div>
          </>
        )}
      </Loaded>
      {confirming && <RepinDialog seen={confirming} onClose={() => setConfirming(undefined)} />}
    </div>
  );
}

function ReadDialog({ persona, onClose }: { persona: Persona; onClose(): void }): ReactNode {
  return (
    <Dialog title={persona.title} onClose={onClose}>
      <Loaded read={useDifference(persona)}>
        {({ pinnedText }) => <Code label={persona.file}>{pinnedText}</Code>}
      </Loaded>
    </Dialog>
  );
}

function PersonaRow({ persona, own }: { persona: Persona; own: boolean }): ReactNode {
  const [reading, setReading] = useState(false);
  const drifted = persona.state !== 'pinned';
  return (
    <section aria-label={persona.title}>
      <Row
        icon={
          <span className="tile">
            <UserRound />
          </span>
        }
        title={
          <>
            <button type="button" className="link" onClick={() => setReading(true)} disabled={!persona.pinnedHash}>
              {persona.title}
            </button>
            <Badge tone={drifted ? 'bad' : 'good'}>{STATES[persona.state]}</Badge>
          </>
        }
        detail={persona.summary}
      >
        <Facts
          pairs={{
            'Pinned hash': <Hash value={persona.pinnedHash} />,
            'Actual hash': <Hash value={persona.actualHash} />,
          }}
        />
      </Row>
      {drifted && <Drift persona={persona} own={own} />}
      {reading && <ReadDialog persona={persona} onClose={() => setReading(false)} />}
    </section>
  );
}

function OwnCopy({ suggested }: { suggested: string }): ReactNode {
  const [folder, setFolder] = useState(suggested);
  const copy = useAction(() => api.personas.copy.$post({ json: { folder } }), {
    said: 'Your own personas are now in use',
    failsInPlace: true,
  });
  return (
    <Section title="Make them your own">
      <Form className="card-form stack" onSubmit={copy.mutate}>
        <PathField
          label="A new or empty folder"
          hint="The personas are copied there, for you to edit. Each file that you add is a new role."
          placeholder="~/Documents/Personas"
          kinds={['folder']}
          required
          value={folder}
          onChange={setFolder}
        />
        <Failure error={copy.error} />
        <div className="inline">
          <Button type="submit" busy={copy.isPending}>
            Copy and use
          </Button>
        </div>
      </Form>
    </Section>
  );
}

export function PersonasPage(): ReactNode {
  const overview = useRead(['personas'], () => api.personas.$get(), { every: LIVE_MS });
  return (
    <PageLayout
      title="Personas"
      lead="Your virtual team. Each role’s instructions are pinned, so they cannot change unnoticed."
    >
      <Loaded read={overview}>
        {({ folder, own, personas }) => (
          <>
            {personas.some(({ state }) => state !== 'pinned') ? (
              <Notice tone="warn" title="The virtual team is paused">
                A persona differs from its pinned copy. Restore it{own && ', or pin the change if it was meant'}.
              </Notice>
            ) : (
              <Rulings />
            )}
            <Section title={own ? 'Your team’s personas' : 'Built-in personas'}>
              <div className="card">
                {personas.map((persona) => (
                  <PersonaRow key={persona.file} persona={persona} own={own} />
                ))}
                {personas.length === 0 && (
                  <Empty icon={UserRound} title="This folder has no personas">
                    Copy the built-in ones into it below, or clear the personas folder in Settings.
                  </Empty>
                )}
              </div>
              {own && <small className="verbatim">In {folder}</small>}
            </Section>
            {(!own || personas.length === 0) && <OwnCopy suggested={own ? folder : ''} />}
          </>
        )}
      </Loaded>
      {overview.error && <a href={hrefOf('settings')}>Choose another personas folder in Settings</a>}
    </PageLayout>
  );
}
