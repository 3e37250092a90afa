import { Download } from 'lucide-react';
import { Activity, type ReactNode, useRef, useState } from 'react';
import { FIELDS, type Field } from '../../src-main/brand/document/choices.ts';
import { api } from '../kit/api.ts';
import { Button, Segments, Select, Switch, TextField } from '../kit/controls.tsx';
import { useShortcut } from '../kit/hooks.ts';
import { ProgressWithCancel, useJob } from '../kit/job.tsx';
import { Failure } from '../kit/states.tsx';
import { toast } from '../kit/toasts.tsx';
import { Editor, type Located } from './editor.tsx';
import { Findings } from './findings.tsx';
import { useKeptDraft } from './kept-draft.ts';
import { type Draft, type Preview, type Sheet, useLivePreview } from './live-preview.ts';
import { LivePage, PdfPages } from './proofs.tsx';
import { locate } from './spans.ts';
import { messagesOf, Warnings } from './warnings.tsx';

const TEMPLATES = [
  ['one-pager', 'One-pager'],
  ['brief', 'Brief'],
  ['memo', 'Memo'],
  ['addendum', 'Addendum'],
] as const;
const PAPERS = [
  ['letter', 'Letter'],
  ['a4', 'A4'],
] as const;
const PROOFS = [
  ['live', 'Live'],
  ['pages', 'PDF pages'],
] as const;
const DETAILS = { date: 'Date', author: 'Author', recipient: 'Recipient', amends: 'Agreement amended' };
const MAX_FIELD_LENGTH = 500;

function findingsIn(draft: Draft, preview: Preview | undefined): Located[] {
  if (!preview) return [];
  return [...FIELDS, 'markdown' as const].flatMap((name) => {
    const own = preview.findings.filter(({ field = 'markdown' }) => field === name);
    return own.length > 0 ? locate(own, preview.draft[name] ?? '', draft[name] ?? '') : [];
  });
}

type Props = { sheet: Sheet; hidden: boolean; onEdited(): void };

export function Workbench({ sheet, hidden, onEdited }: Props): ReactNode {
  const { id } = sheet;
  const { draft, change, error: notKept } = useKeptDraft(sheet, onEdited);
  const [proof, setProof] = useState<'live' | 'pages'>('live');
  const [caret, setCaret] = useState(-1);
  const editor = useRef<HTMLTextAreaElement>(null);
  const { preview, error, stamp } = useLivePreview(id, draft);
  const save = useJob('save', () => api.brand.pdf.$post({ json: { id, draft } }), {
    done: ({ path, warnings }) => path && !warnings?.length && toast(`Saved as ${path}`),
  });
  const savedWith = [...messagesOf(save.data?.warnings), save.data?.more_warnings ?? []].flat();
  const savePdf = (): void => save.mutate();
  useShortcut('s', savePdf);

  function show({ field, start, end }: Located): void {
    const input = field ? document.querySelector<HTMLInputElement>(`input[name="${field}"]`) : editor.current;
    input?.closest('details')?.setAttribute('open', '');
    // Browsers scroll to a caret when it gets the focus, but not to a selection.
    input?.setSelectionRange(start, start);
    input?.focus();
    input?.setSelectionRange(start, end);
  }

  function fix(finding: Located): void {
    show(finding);
    // The only way to edit a field that leaves Undo working.
    document.execCommand(finding.replacement ? 'insertText' : 'delete', false, finding.replacement);
  }

  const fieldOf = (name: Field, label: string): ReactNode => (
    <TextField
      key={name}
      name={name}
      label={label}
      maxLength={MAX_FIELD_LENGTH}
      value={draft[name] ?? ''}
      onChange={(text) => change({ [name]: text })}
    />
  );
  const findings = findingsIn(draft, preview);
  const inText = findings.filter(({ field }) => !field);

  return (
    <Activity mode={hidden ? 'hidden' : 'visible'}>
      <div className="studio-panes">
        <div className="writing">
          <div className="stack">
            <div className="inline wrap">
              <Select
                label="Template"
                value={draft.template}
                options={TEMPLATES}
                onChange={(template) => change({ template })}
              />
              <Segments
                label="Paper"
                value={draft.paper ?? 'letter'}
                options={PAPERS}
                onChange={(paper) => change({ paper })}
              />
              <span className="grow" />
              <Switch
                label="Strict"
                showLabel
                on={draft.mode === 'strict'}
                onChange={(on) => change({ mode: on ? 'strict' : 'default' })}
              />
            </div>
            {fieldOf('title', 'Title')}
            <details>
              <summary>Date, author and recipient</summary>
              <div className="field-pair">
                {Object.entries(DETAILS).map(
                  ([name, label]) =>
                    (name !== 'amends' || draft.template === 'addendum' || draft.amends) &&
                    fieldOf(name as Field, label),
                )}
              </div>
            </details>
          </div>
          <Editor
            ref={editor}
            text={draft.markdown}
            findings={inText}
            onChange={(markdown) => change({ markdown })}
            onCaret={setCaret}
          />
          {preview && (
            <Findings
              findings={findings}
              strict={draft.mode === 'strict'}
              active={inText.find(({ start, end }) => start <= caret && caret <= end)}
              onShow={show}
              onFix={fix}
            />
          )}
        </div>
        <div className="proof">
          <div className="inline">
            <Segments label="Proof" value={proof} options={PROOFS} onChange={setProof} />
            {save.running ? <ProgressWithCancel {...save.running} /> : <span className="grow" />}
            <Button look="primary" icon={Download} busy={save.isPending} onClick={savePdf}>
              Save PDF
            </Button>
          </div>
          <Failure error={notKept ?? error ?? save.error} />
          <Warnings
            title={`Saved as ${save.data?.path}, but check this before you send it`}
            messages={savedWith}
            action={<Button onClick={save.reset}>Dismiss</Button>}
          />
          {proof === 'live' && (
            <Warnings messages={messagesOf(preview?.warnings).filter((message) => !savedWith.includes(message))} />
          )}
          {proof === 'live' ? <LivePage preview={preview} /> : <PdfPages id={id} draft={draft} stamp={stamp} />}
        </div>
      </div>
    </Activity>
  );
}
