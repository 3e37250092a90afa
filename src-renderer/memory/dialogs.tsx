import { type ReactNode, useState } from 'react';
import { api, useAction, useRead } from '../kit/api.ts';
import { SelectField, TextArea, TextField } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { memoryCount, plural } from '../kit/format.ts';
import { go, useRoute } from '../kit/route.ts';
import { type Brain, useSettings } from '../kit/shared-reads.ts';
import { Notice } from '../kit/states.tsx';
import { toast } from '../kit/toasts.tsx';
import { type InBrain, type Memory, useServerName } from './place.ts';
import { DEFAULT_TIER, TIER_OPTIONS } from './tiers.ts';

type Props = InBrain & { onClose(): void };
type SelectionProps = Props & { ids: string[]; onDone?(): void };

export function SharedNotice({ brain }: InBrain): ReactNode {
  const server = useServerName(brain);
  return server && <Notice tone="info" title={`This is your team’s brain, so it changes for everyone on ${server}.`} />;
}

export function AddDialog({ brain, onClose }: Props): ReactNode {
  const [content, setContent] = useState('');
  const [tags, setTags] = useState('');
  const [domain, setDomain] = useState('');
  const [tier, setTier] = useState(String(DEFAULT_TIER));
  const defaultDomain = useSettings().data?.values.BRAIN_DEFAULT_DOMAIN || 'default';
  const add = useAction(
    () => api.memory.add.$post({ json: { brain, content, domain, tags: tags.split(','), tier: Number(tier) } }),
    {
      failsInPlace: true,
      done({ id, created }) {
        toast(created ? 'Remembered' : 'That was already remembered');
        onClose();
        go('memory', { brain, id });
      },
    },
  );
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
      <SelectField label="Tier" value={tier} options={TIER_OPTIONS} onChange={setTier} />
      <SharedNotice brain={brain} />
    </Dialog>
  );
}

export function CorrectDialog({ brain, memory, onClose }: Props & { memory: Memory }): ReactNode {
  const [content, setContent] = useState(memory.content);
  const correct = useAction(() => api.memory.correct.$post({ json: { brain, id: memory.id, content } }), {
    said: 'Corrected',
    failsInPlace: true,
    done({ id }) {
      onClose();
      go('memory', { brain, id });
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
      <SharedNotice brain={brain} />
    </Dialog>
  );
}

export function ForgetDialog({ brain, ids, onClose, onDone }: SelectionProps): ReactNode {
  const { id: openId = '' } = useRoute().params;
  const [withEarlier, setWithEarlier] = useState(false);
  const json = { brain, id: ids[0] ?? '' };
  const earlier = useRead(['earlier', json], () => api.memory.earlier.$post({ json }), { enabled: ids.length === 1 });
  const versions = (ids.length === 1 && earlier.data) || [];
  const chosen = withEarlier ? [...ids, ...versions] : ids;
  const forget = useAction(() => api.memory.forget.$post({ json: { brain, ids: chosen } }), {
    failsInPlace: true,
    done({ forgotten }) {
      toast(`Forgot ${memoryCount(forgotten)}`);
      onClose();
      onDone?.();
      if (chosen.includes(openId)) go('memory', { brain });
    },
  });
  const title = ids.length === 1 ? 'Forget this memory?' : `Forget ${memoryCount(ids.length)}?`;
  return (
    <Dialog
      title={title}
      onClose={onClose}
      action={forget}
      confirm={{ label: 'Forget', danger: true, run: forget.mutate, disabled: earlier.isLoading }}
    >
      <p>The text is erased, with its links and facts. This cannot be undone.</p>
      {ids.length > 1 && (
        <p>Forgetting a correction brings back the text that it corrected, unless that is selected too.</p>
      )}
      {versions.length > 0 && (
        <label className="inline">
          <input type="checkbox" checked={withEarlier} onChange={(event) => setWithEarlier(event.target.checked)} />
          Also forget its {plural(versions.length, 'earlier version')}. Otherwise the text that it corrected comes back.
        </label>
      )}
      <SharedNotice brain={brain} />
    </Dialog>
  );
}

export function CopyDialog({ brain, ids, team, onClose, onDone }: SelectionProps & { team: Brain }): ReactNode {
  const copy = useAction(() => api.memory.copy.$post({ json: { brain, ids, to: team.id } }), {
    failsInPlace: true,
    done({ copied }) {
      toast(`Copied ${memoryCount(copied)} to your team`);
      onClose();
      onDone?.();
    },
  });
  return (
    <Dialog
      title={`Copy ${memoryCount(ids.length)} to your team?`}
      onClose={onClose}
      action={copy}
      confirm={{ label: 'Copy', run: copy.mutate }}
    >
      <p>
        Everyone on {team.label} will be able to read them. Your own copies stay here, and so do memories that have
        since been corrected.
      </p>
    </Dialog>
  );
}
