import { type ReactNode, useEffect, useState } from 'react';
import { api, type Reply, useAction } from '../kit/api.ts';
import { codeOf } from '../kit/api-error.ts';
import { Checkbox, TextArea, TextField } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { plural } from '../kit/format.ts';
import { go } from '../kit/route.ts';
import type { Brain } from '../kit/shared-reads.ts';
import { Notice } from '../kit/states.tsx';
import { toast } from '../kit/toasts.tsx';
import { SharedNotice } from './dialogs.tsx';
import { type InBrain, useServerName } from './place.ts';

export type OpenDoc = Reply<typeof api.docs.read.$post> & { domain: string };

type Props = InBrain & { doc: OpenDoc; onClose(): void };

const PLACE_HINT = 'Names joined by dots or slashes, such as Handbook/Travel.';

const show = (brain: string, place?: { domain: string; path: string }): void =>
  go('memory', { tab: 'docs', brain, ...place });

export function WriteDialog({ brain, doc: latest, onClose }: Omit<Props, 'doc'> & { doc?: OpenDoc }): ReactNode {
  // The doc as it was when editing began, so that a change made meanwhile is noticed and not written over.
  const [doc] = useState(latest);
  const [path, setPath] = useState(doc?.path ?? '');
  const [title, setTitle] = useState(doc?.title ?? '');
  const [content, setContent] = useState(doc?.content ?? '');
  const json = { brain, domain: doc?.domain ?? '', path, title, content, expected_revision: doc?.latest_revision ?? 0 };
  const save = useAction(() => api.docs.write.$post({ json }), { failsInPlace: true, said: 'Saved' });
  // Only once nothing counts as unsaved, or leaving would ask.
  useEffect(() => {
    if (!save.data) return;
    onClose();
    show(brain, save.data);
  }, [save.data, brain, onClose]);
  return (
    <Dialog
      title={doc ? 'Edit doc' : 'New doc'}
      onClose={onClose}
      action={save}
      unsaved={!save.isSuccess && (content !== (doc?.content ?? '') || title !== (doc?.title ?? ''))}
      confirm={{ label: 'Save', run: save.mutate }}
    >
      {!doc && <TextField label="Name" hint={PLACE_HINT} required value={path} onChange={setPath} />}
      <TextField label="Title" placeholder="The same as its name" value={title} onChange={setTitle} />
      <TextArea
        label="Text"
        hint="In Markdown: # for a heading, - for a list."
        rows={12}
        required
        value={content}
        onChange={setContent}
      />
      {doc?.origin && (
        <small>This does not change {doc.origin}. If that changes later, your edit is kept, and Sources says so.</small>
      )}
      <SharedNotice brain={brain} />
    </Dialog>
  );
}

export function MoveDialog({ brain, doc: { domain, path }, onClose }: Props): ReactNode {
  const [to, setTo] = useState(path);
  const move = useAction(() => api.docs.move.$post({ json: { brain, domain, path, to } }), {
    failsInPlace: true,
    done(result) {
      toast(`Moved ${plural(result.moved, 'doc')}`);
      onClose();
      show(brain, { domain, path: result.to });
    },
  });
  return (
    <Dialog
      title="Move or rename"
      onClose={onClose}
      action={move}
      confirm={{ label: 'Move', run: move.mutate, disabled: to === path }}
    >
      <TextField label="New name" hint={PLACE_HINT} required value={to} onChange={setTo} />
      <p>Docs below it, its links and its revisions go with it.</p>
    </Dialog>
  );
}

export function DeleteDialog({ brain, doc: { domain, path, title, origin }, onClose }: Props): ReactNode {
  const [recursive, setRecursive] = useState(false);
  const server = useServerName(brain);
  const erase = useAction(() => api.docs.delete.$post({ json: { brain, domain, path, recursive } }), {
    failsInPlace: true,
    done({ deleted }) {
      toast(`Deleted ${plural(deleted, 'doc')}`);
      onClose();
      show(brain);
    },
  });
  return (
    <Dialog
      title={`Delete “${title ?? path}”?`}
      onClose={onClose}
      action={erase}
      confirm={{ label: 'Delete', danger: true, run: erase.mutate }}
    >
      <p>
        It is erased with all its revisions{server && `, for everyone on ${server}`}. This cannot be undone.
        {origin && ' Its file is not touched, and the doc comes back if that changes.'}
      </p>
      {(recursive || codeOf(erase.error) === 'doc.has-children') && (
        <Checkbox checked={recursive} onChange={setRecursive}>
          Delete the docs below it too
        </Checkbox>
      )}
    </Dialog>
  );
}

export function CopyDocDialog({
  brain,
  doc: { domain, path, title },
  team,
  onClose,
}: Props & { team: Brain }): ReactNode {
  const [replaces, setReplaces] = useState<number>();
  const copy = useAction(() => api.docs.copy.$post({ json: { brain, domain, path, to: team.id, replaces } }), {
    failsInPlace: true,
    done(result) {
      if (result.outcome === 'differs') return setReplaces(result.revision);
      toast(result.outcome === 'copied' ? 'Copied to your team' : 'Your team already has it');
      onClose();
    },
  });
  return (
    <Dialog
      title={`Copy “${title ?? path}” to your team?`}
      onClose={onClose}
      action={copy}
      confirm={{ label: replaces ? 'Replace theirs' : 'Copy', run: copy.mutate }}
    >
      <p>
        Everyone on {team.label} will be able to read its latest text. Your own copy and its earlier revisions stay
        here.
      </p>
      {replaces && (
        <Notice answers tone="warn" title={`Your team has a different doc at ${path}`}>
          If you replace it, their text stays as an earlier revision.
        </Notice>
      )}
    </Dialog>
  );
}
