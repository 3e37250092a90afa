import { Check, Pencil, Pin, PinOff, Trash2, Undo2, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { api, type Reply, useAction, useRead } from '../kit/api.ts';
import { codeOf } from '../kit/api-error.ts';
import { Button, SelectField } from '../kit/controls.tsx';
import { day, moment } from '../kit/format.ts';
import { Facts, Section } from '../kit/layout.tsx';
import { IN_BRAIN } from '../kit/shared-reads.ts';
import { Loaded, Notice } from '../kit/states.tsx';
import { useTick } from './deadline.tsx';
import { CorrectDialog } from './dialogs.tsx';
import { OtherDomainHint } from './domain-hint.tsx';
import { ForgetDialog, ForgetFact } from './forget-dialogs.tsx';
import { Graph } from './graph.tsx';
import { type InBrain, openMemory, statementOf, useClientNames } from './place.ts';
import { DEFAULT_TIER, isPinned, TIER_OPTIONS } from './tiers.ts';

function Body({ brain, memory, around }: InBrain & Reply<typeof api.memory.read.$post>): ReactNode {
  const [dialog, setDialog] = useState<'correct' | 'forget'>();
  const { id, content, tier, tags, client, superseded } = memory;
  const pin = useAction((next: number) => api.memory.pin.$post({ json: { brain, id, tier: next } }));
  const tick = useTick(brain);
  const storedBy = [useClientNames([memory])[client] ?? client, memory.created_by].filter(Boolean).join(', for ');
  const onClose = (): void => setDialog(undefined);
  return (
    <>
      {superseded && <Notice tone="info" title="This was corrected, so it is no longer recalled." />}
      {memory.private && (
        <Notice tone="info" title="This is private: it is on this computer, and your team cannot see it." />
      )}
      <p className="verbatim memory-text" dir="auto">
        {content}
      </p>
      <div className="inline wrap">
        {!superseded && (
          <Button icon={Pencil} onClick={() => setDialog('correct')}>
            Correct…
          </Button>
        )}
        {memory.due && !superseded && (
          <Button icon={memory.done_at ? Undo2 : Check} onClick={() => tick.mutate({ id, done: !memory.done_at })}>
            {memory.done_at ? 'Reopen' : 'Tick off'}
          </Button>
        )}
        <Button icon={isPinned(tier) ? PinOff : Pin} onClick={() => pin.mutate(isPinned(tier) ? DEFAULT_TIER : 1)}>
          {isPinned(tier) ? 'Unpin' : 'Pin'}
        </Button>
        <Button icon={Trash2} onClick={() => setDialog('forget')}>
          Forget…
        </Button>
      </div>
      <Facts
        pairs={{
          Due: memory.due && day(memory.due),
          Owner: memory.owner,
          Done: memory.done_at && moment(memory.done_at),
          Author: memory.author,
          Source: memory.source,
          Happened: memory.occurred_at && day(memory.occurred_at),
          Stored: `${moment(memory.created_at)} by ${storedBy}`,
          Domain: memory.domain,
          Tags: tags.join(', '),
        }}
      />
      <SelectField
        label="Tier"
        value={String(tier)}
        options={TIER_OPTIONS}
        onChange={(next) => pin.mutate(Number(next))}
      />
      <OtherDomainHint domain={memory.domain} />
      {memory.facts.length > 0 && (
        <Section title="Facts">
          <ul>
            {memory.facts.map((fact) => (
              <li key={fact.id} className="inline">
                <span className={fact.current ? 'grow' : 'grow muted'}>{statementOf(fact)}</span>
                <ForgetFact brain={brain} isPrivate={memory.private} fact={fact} />
              </li>
            ))}
          </ul>
        </Section>
      )}
      {around.links.length > 0 && <Graph brain={brain} {...around} />}
      {dialog === 'correct' && <CorrectDialog brain={brain} memory={memory} onClose={onClose} />}
      {dialog === 'forget' && <ForgetDialog brain={brain} isPrivate={memory.private} ids={[id]} onClose={onClose} />}
    </>
  );
}

export function Detail({ brain, id }: InBrain & { id: string }): ReactNode {
  const read = useRead([IN_BRAIN, 'memory', brain, id], () => api.memory.read.$post({ json: { brain, id } }));
  const pane = useRef<HTMLElement>(null);
  useEffect(() => pane.current?.focus(), []);

  function close(): void {
    const opener = document.querySelector<HTMLElement>('.memory [aria-current="true"]');
    openMemory(brain);
    // In a narrow window the list is hidden until this pane has gone.
    setTimeout(() => opener?.focus(), 50);
  }

  return (
    <aside
      ref={pane}
      className="card-form scroller memory-detail"
      aria-label="Memory details"
      tabIndex={-1}
      onKeyDown={(event) => event.key === 'Escape' && !document.querySelector('dialog') && close()}
    >
      <div className="stack">
        <div className="inline">
          <h2 className="grow muted">Memory</h2>
          <Button look="quiet" icon={X} title="Close" onClick={close} />
        </div>
        {codeOf(read.error) === 'memory.not-found' ? (
          <Notice tone="info" title="This memory has been forgotten." />
        ) : (
          <Loaded read={read}>{(data) => <Body brain={brain} {...data} />}</Loaded>
        )}
      </div>
    </aside>
  );
}
