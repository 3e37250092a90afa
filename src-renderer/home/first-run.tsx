import { Check, Laptop, type LucideIcon, Users } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ClientRow, isConnected, isPresent } from '../clients/client-row.tsx';
import { useIsTroubled } from '../health/problems.tsx';
import { api, useAction } from '../kit/api.ts';
import { Button, Form } from '../kit/controls.tsx';
import { hrefOf } from '../kit/route.ts';
import { type Brain, useCalls, useClients, usePreferenceChange, useWindowInfo } from '../kit/shared-reads.ts';
import { Failure, Loaded, Notice } from '../kit/states.tsx';
import { useUnsaved } from '../kit/unsaved.ts';
import { SharedNotice } from '../memory/dialogs.tsx';
import { OwnServerNotices } from '../settings/own-server.tsx';
import { JoinDialog, LeaveDialog } from '../settings/team.tsx';
import { AddSource, useSyncJob } from '../sources/add-source.tsx';
import { useSources } from '../sources/use-sources.ts';
import { BrainRow } from './brain-row.tsx';

function Step({
  number,
  title,
  done,
  children,
}: {
  number: number;
  title: string;
  done: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <li className="step" aria-label={title}>
      <span className={done ? 'step-mark done' : 'step-mark'}>
        {done ? <Check role="img" aria-label="Done" /> : number}
      </span>
      <div className="section">
        <h2>{title}</h2>
        {children}
      </div>
    </li>
  );
}

type OptionProps = { icon: LucideIcon; title: string; chosen: boolean; onClick(): void; children: string };

function Option({ icon: Icon, title, chosen, onClick, children }: OptionProps): ReactNode {
  return (
    <button type="button" className="option" aria-pressed={chosen} onClick={onClick}>
      <Icon />
      <span>
        <strong>{title}</strong>
        <small>{children}</small>
      </span>
    </button>
  );
}

function ConnectClient(): ReactNode {
  return (
    <Loaded read={useClients()}>
      {({ known }) =>
        known.some(isPresent) ? (
          <div className="card">
            {known.filter(isPresent).map((client) => (
              <ClientRow key={client.id} client={client} />
            ))}
          </div>
        ) : (
          <p className="muted">
            None was found. Install Claude Desktop and open it once, or{' '}
            <a href={hrefOf('clients')}>connect another app</a>.
          </p>
        )
      }
    </Loaded>
  );
}

export function FirstRun({ brain }: { brain: Brain | undefined }): ReactNode {
  const [dialog, setDialog] = useState<'join' | 'leave'>();
  const [content, setContent] = useState('');
  const clients = useClients().data;
  const chosen = useWindowInfo().data?.brainChosen === true;
  const lastUse = useCalls().data?.find(({ usesBrain }) => usesBrain);
  const isTroubled = useIsTroubled('Settings', brain?.access ? 'Shared brain' : 'Brain');
  const hasSources = useSources().data?.some(({ docs }) => docs > 0) === true;
  const syncJob = useSyncJob();
  const prefer = usePreferenceChange();
  const remember = useAction(() => api.memory.add.$post({ json: { brain: '', content, tags: [], domain: '' } }), {
    failsInPlace: true,
  });
  useUnsaved(content.trim() !== '' && !remember.isSuccess);
  const inTeam = brain?.access !== undefined;
  const connected = clients !== undefined && (clients.known.some(isConnected) || clients.others.length > 0);
  const housed = inTeam ? brain.access?.company !== undefined && !isTroubled : chosen;
  // An earlier success proves nothing of a brain that is now out of reach.
  const proof = lastUse?.outcome === 'ok' && !isTroubled && (housed || !inTeam) ? lastUse : undefined;
  const finished = connected && housed && proof !== undefined;

  return (
    <>
      <ol className="card">
        <Step number={1} title="Connect an AI app" done={connected}>
          <ConnectClient />
        </Step>
        <Step number={2} title="Choose where your memory lives" done={housed}>
          <div className="field-pair">
            <Option
              icon={Laptop}
              title="On this computer"
              chosen={chosen && !inTeam}
              onClick={() => (inTeam ? setDialog('leave') : prefer.mutate({ brainChosen: true }))}
            >
              Private to you. You can join a team later.
            </Option>
            <Option icon={Users} title="With my team" chosen={inTeam} onClick={() => setDialog('join')}>
              Shared, on your team’s own server.
            </Option>
          </div>
          {!inTeam && <OwnServerNotices />}
          {inTeam && (
            <div className="card">
              <BrainRow brain={brain} />
            </div>
          )}
        </Step>
        <Step number={3} title="Bring in what you know" done={hasSources}>
          <AddSource compact job={syncJob} />
        </Step>
        <Step number={4} title="Try it" done={proof !== undefined}>
          {proof ? (
            <Notice tone="good" title="It works">
              {proof.inWindow
                ? 'Now open a new chat in your AI app, and ask what it remembers.'
                : `${proof.client} has used Frame Companion.`}
            </Notice>
          ) : (
            <Form className="inline" onSubmit={remember.mutate}>
              <input
                className="grow"
                required
                aria-label="Something to remember"
                placeholder="For example, “We plan the week on Mondays”"
                value={content}
                onChange={(event) => setContent(event.target.value)}
              />
              <Button type="submit" busy={remember.isPending}>
                Remember
              </Button>
            </Form>
          )}
          {!proof && <SharedNotice brain="" />}
          <Failure error={remember.error} />
        </Step>
      </ol>
      <div className="inline end">
        <Button look={finished ? 'primary' : 'quiet'} onClick={() => prefer.mutate({ setUp: true })}>
          {finished ? 'Finish' : 'Skip for now'}
        </Button>
      </div>
      {dialog === 'join' && <JoinDialog onClose={() => setDialog(undefined)} />}
      {dialog === 'leave' && <LeaveDialog onClose={() => setDialog(undefined)} />}
    </>
  );
}
