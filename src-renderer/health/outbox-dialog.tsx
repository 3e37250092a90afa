import { type ReactNode, useState } from 'react';
import { api, type Reply, useAction, useRead } from '../kit/api.ts';
import { Button, CopyButton } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { moment } from '../kit/format.ts';
import { LIVE_MS } from '../kit/shared-reads.ts';
import { Loaded, Notice } from '../kit/states.tsx';
import './health.css';

type Note = Reply<typeof api.outbox.$get>[number];
type Choice = 'send' | 'keep' | 'discard';

function Queued({ note, choose }: { note: Note; choose(choice: Choice): void }): ReactNode {
  const { content, server, queued_at, refusal, sendsAs } = note;
  const [isDiscarding, setDiscarding] = useState(false);
  return (
    <li className="queued stack">
      <p className="muted">
        Written {moment(queued_at)} for {server}
      </p>
      <p className="verbatim" dir="auto">
        {content}
      </p>
      {refusal && <Notice tone="warn" title={refusal} />}
      <div className="inline wrap">
        {sendsAs && (
          <Button onClick={() => choose('send')}>
            {sendsAs === 'same' ? 'Send again' : 'Send with my current account'}
          </Button>
        )}
        <Button onClick={() => choose('keep')}>Keep private</Button>
        <CopyButton text={() => content}>Copy</CopyButton>
        <Button
          look={isDiscarding ? 'danger' : 'quiet'}
          onClick={() => (isDiscarding ? choose('discard') : setDiscarding(true))}
        >
          {isDiscarding ? 'Discard for good' : 'Discard…'}
        </Button>
      </div>
    </li>
  );
}

export function OutboxDialog({ onClose }: { onClose(): void }): ReactNode {
  const notes = useRead(['outbox'], () => api.outbox.$get(), { every: LIVE_MS });
  const decide = useAction((json: { id: string; choice: Choice }) => api.outbox.$post({ json }), {
    failsInPlace: true,
  });
  return (
    <Dialog title="Notes that have not reached your team" onClose={onClose} action={decide}>
      <Loaded read={notes}>
        {(all) =>
          all.length === 0 ? (
            <p>No note is waiting.</p>
          ) : (
            <ul className="stack">
              {all.map((note) => (
                <Queued key={note.id} note={note} choose={(choice) => decide.mutate({ id: note.id, choice })} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Dialog>
  );
}
