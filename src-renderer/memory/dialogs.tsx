import { type ReactNode, useState } from 'react';
import { api, useAction } from '../kit/api.ts';
import { Checkbox, SelectField, TextArea, TextField } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { plural } from '../kit/format.ts';
import { Notice } from '../kit/states.tsx';
import { toast } from '../kit/toasts.tsx';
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
  const defaultDomain = useDefaultDomain();
  const add = useAction(() => api.memory.add.$post({ json: { brain, content, domain, tags: tags.split(','), tier } }), {
    failsInPlace: true,
    done({ id, created, superseded }) {
      toast(created ? 'Remembered' : `That was already remembered${superseded ? ', and corrected since' : ''}`);
      onClose();
      openMemory(brain, id);
    },
  });
  return (
    <Dialog
      title="Add a memory"
      unsaved={content.trim() !== ''}
      onClose={onClose}
      action={add}
      confirm={{ label: 'Remember', run: add.mutate }}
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
      <SelectField
        label="Tier"
        value={String(tier ?? DEFAULT_TIER)}
        options={TIER_OPTIONS}
        onChange={(next) => setTier(Number(next))}
      />
      <SharedNotice brain={brain} />
    </Dialog>
  );
}

export function CorrectDialog({ brain, memory, onClose }: Props & { memory: Memory & { facts: Fact[] } }): ReactNode {
  const [content, setContent] = useState(memory.content);
  const [keepFacts, setKeepFacts] = useState(true);
  const correct = useAction(() => api.memory.correct.$post({ json: { brain, id: memory.id, content, keepFacts } }), {
    said: 'Corrected',
    failsInPlace: true,
    done({ id }) {
      onClose();
      openMemory(brain, id);
    },
  });
  return (
    <Dialog
      title="Correct this memory"
      unsaved={content !== memory.content}
      onClose={onClose}
      action={correct}
      confirm={{ label: 'Save', run: correct.mutate, disabled: content === memory.content }}
    >
      <TextArea
        label="Corrected text"
        hint="The earlier text is kept as history, and no longer recalled."
        required
        rows={8}
        value={content}
        onChange={setContent}
      />
      {memory.facts.length > 0 && (
        <Checkbox checked={keepFacts} onChange={setKeepFacts}>
          Keep its {plural(memory.facts.length, 'fact')}: {memory.facts.map(statementOf).join('; ')}
        </Checkbox>
      )}
      <SharedNotice brain={brain} />
    </Dialog>
  );
}
