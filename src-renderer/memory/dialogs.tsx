import { type ReactNode, useState } from 'react';
import { api, useAction } from '../kit/api.ts';
import { Checkbox, SelectField, TextArea, TextField } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { day, plural } from '../kit/format.ts';
import { Notice } from '../kit/states.tsx';
import { toast } from '../kit/toasts.tsx';
import { DeadlineFields } from './deadline.tsx';
import { OtherDomainHint, useDefaultDomain } from './domain-hint.tsx';
import { type Fact, type InBrain, type Memory, openMemory, statementOf, useServerName } from './place.ts';
import { DEFAULT_TIER, TIER_OPTIONS } from './tiers.ts';

type Props = InBrain & { onClose(): void };

export function SharedNotice({ brain }: InBrain): ReactNode {
  const server = useServerName(brain);
  return server && <Notice tone="info" title={`This is your team’s brain, so it changes for everyone on ${server}.`} />;
}

export function AddDialog({ brain, onClose }: Props): ReactNode {
  const [content, setContent] = useState('');
  const [tags, setTags] = useState('');
  const [domain, setDomain] = useState('');
  const [tier, setTier] = useState<number>();
  const [deadline, setDeadline] = useState({ due: '', owner: '' });
  const [chosenPrivate, setPrivate] = useState<boolean>();
  const isPrivate = chosenPrivate ?? tier === 0;
  const isOnTeam = useServerName(brain) !== undefined;
  const defaultDomain = useDefaultDomain();
  const [offer, setOffer] = useState<{ id: string; due: string }>();
  const add = useAction(
    (due: string) =>
      api.memory.add.$post({
        json: { brain, content, domain, tags: tags.split(','), tier, ...deadline, due, private: isPrivate },
      }),
    {
      failsInPlace: true,
      done({ id, created, superseded, suggested_due, queued }) {
        if (queued) {
          toast('Kept here, until your team’s server is back');
          return onClose();
        }
        if (suggested_due) return setOffer({ id, due: suggested_due });
        toast(
          created || deadline.due || offer
            ? 'Remembered'
            : `That was already remembered${superseded ? ', and corrected since' : ''}`,
        );
        onClose();
        openMemory(brain, id);
      },
    },
  );
  if (offer) {
    const decline = (): void => {
      onClose();
      openMemory(brain, offer.id);
    };
    return (
      <Dialog
        key="offer"
        title={`Is this due on ${day(offer.due)}?`}
        closeLabel="No"
        onClose={decline}
        action={add}
        confirm={{ label: 'Set the date', run: () => add.mutate(offer.due) }}
      >
        <p>It is remembered, and reads like a deadline. With a date, it shows on Home and in each chat’s briefing.</p>
      </Dialog>
    );
  }
  return (
    <Dialog
      title="Add a memory"
      unsaved={content.trim() !== ''}
      onClose={onClose}
      action={add}
      confirm={{ label: 'Remember', run: () => add.mutate(deadline.due) }}
    >
      <TextArea
        label="What to remember"
        hint="Write it so that it makes sense on its own, a year from now."
        required
        rows={5}
        value={content}
        onChange={setContent}
      />
      <div className="field-pair">
        <TextField label="Tags" placeholder="Separate with commas" value={tags} onChange={setTags} />
        <TextField label="Domain" placeholder={defaultDomain} value={domain} onChange={setDomain} />
      </div>
      <OtherDomainHint domain={domain} />
      <DeadlineFields value={deadline} onChange={setDeadline} />
      <SelectField
        label="Tier"
        value={String(tier ?? DEFAULT_TIER)}
        options={TIER_OPTIONS}
        onChange={(next) => setTier(Number(next))}
      />
      {isOnTeam && (
        <Checkbox checked={isPrivate} onChange={setPrivate}>
          Private: keep it on this computer, where only my AI apps find it
        </Checkbox>
      )}
      {!isPrivate && <SharedNotice brain={brain} />}
    </Dialog>
  );
}

export function CorrectDialog({ brain, memory, onClose }: Props & { memory: Memory & { facts: Fact[] } }): ReactNode {
  const [content, setContent] = useState(memory.content);
  const [keepFacts, setKeepFacts] = useState(true);
  const before = { due: (!memory.done_at && memory.due) || '', owner: memory.owner ?? '' };
  const [deadline, setDeadline] = useState(before);
  // The same text is the same memory, which takes a new date or owner and keeps one that is left blank.
  const isChanged =
    content !== memory.content ||
    (['due', 'owner'] as const).some((part) => deadline[part] && deadline[part] !== before[part]);
  const correct = useAction(
    () => api.memory.correct.$post({ json: { brain, id: memory.id, content, keepFacts, ...deadline } }),
    {
      said: 'Corrected',
      failsInPlace: true,
      done({ id }) {
        onClose();
        openMemory(brain, id);
      },
    },
  );
  return (
    <Dialog
      title="Correct this memory"
      unsaved={isChanged}
      onClose={onClose}
      action={correct}
      confirm={{ label: 'Save', run: correct.mutate, disabled: !isChanged }}
    >
      <TextArea
        label="Corrected text"
        hint="The earlier text is kept as history, and no longer recalled."
        required
        rows={8}
        value={content}
        onChange={setContent}
      />
      <DeadlineFields value={deadline} onChange={setDeadline} />
      {memory.facts.length > 0 && (
        <Checkbox checked={keepFacts} onChange={setKeepFacts}>
          Keep its {plural(memory.facts.length, 'fact')}: {memory.facts.map(statementOf).join('; ')}
        </Checkbox>
      )}
      {!memory.private && <SharedNotice brain={brain} />}
    </Dialog>
  );
}
