import { Download } from 'lucide-react';
import { Activity, type ReactNode, useRef, useState } from 'react';
import { FIELDS, type Field } from '../../src-main/brand/document/choices.ts';
import { api } from '../kit/api.ts';
import { Button, Segments } from '../kit/controls.tsx';
import { useShortcut } from '../kit/hooks.ts';
import { ProgressWithCancel, useJob } from '../kit/job.tsx';
import { Failure } from '../kit/states.tsx';
import { toast } from '../kit/toasts.tsx';
import { blockAt, pictureBlock } from './blocks.ts';
import { DraftFields } from './draft-fields.tsx';
import { Editor, type EditorHandle, type Located } from './editor.tsx';
import { uploadPicture } from './files.tsx';
import { Findings } from './findings.tsx';
import { type Edit, fixOf } from './fixes.ts';
import { InsertMenu } from './insert-menu.tsx';
import { useKeptDraft } from './kept-draft.ts';
import { type Draft, type Preview, type Sheet, useLivePreview } from './live-preview.ts';
import { paperOf, withOwnSettings } from './own-settings.ts';
import { LivePage, PdfPages } from './proofs.tsx';
import { locate } from './spans.ts';
import { messagesOf, Warnings } from './warnings.tsx';

const PROOFS = [
  ['live', 'Live'],
  ['pages', 'PDF pages'],
] as const;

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
  const editor = useRef<EditorHandle>(null);
  const { preview, error, stamp } = useLivePreview(id, draft);
  const save = useJob('save', () => api.brand.pdf.$post({ json: { id, draft } }), {
    done: ({ path, warnings }) => path && !warnings?.length && toast(`Saved as ${path}`),
  });
  const savedWith = [...messagesOf(save.data?.warnings), save.data?.more_warnings ?? []].flat();
  useShortcut('s', () => save.mutate());

  function show({ field, start, end }: Pick<Located, 'field' | 'start' | 'end'>): void {
    const input = field && document.querySelector<HTMLInputElement>(`input[name="${field}"]`);
    if (!input) {
      editor.current?.select({ start, end });
      return;
    }
    input.closest('details')?.setAttribute('open', '');
    // Browsers scroll to a caret when it gets the focus, but not to a selection.
    input.setSelectionRange(start, start);
    input.focus();
    input.setSelectionRange(start, end);
  }

  function fix({ field }: Located, edit: Edit): void {
    if (!field) {
      editor.current?.edit(() => ({ ...edit, selected: [edit.text.length, edit.text.length] }));
      return;
    }
    show({ field, ...edit });
    // The only way to edit a field that leaves Undo working.
    document.execCommand(edit.text ? 'insertText' : 'delete', false, edit.text);
  }

  async function addPictures(files: File[]): Promise<void> {
    for (const file of files) {
      await uploadPicture(file).then(
        (path) => editor.current?.edit((text, selection) => blockAt(pictureBlock(path), text, selection)),
        (failure: Error) => toast(failure.message, 'bad'),
      );
    }
  }

  const findings = findingsIn(draft, preview);
  const inText = findings.filter(({ field }) => !field);

  return (
    <Activity mode={hidden ? 'hidden' : 'visible'}>
      <div className="studio-panes">
        <div className="writing">
          <DraftFields
            draft={draft}
            printedTitle={preview?.draft.title ? undefined : preview?.title}
            change={change}
            tools={
              <InsertMenu
                hasCover={draft.template === 'brief'}
                onEdit={(make) => editor.current?.edit(make)}
                onPictures={addPictures}
              />
            }
          />
          <Editor
            ref={editor}
            text={draft.markdown}
            findings={inText}
            onChange={(markdown) => change(withOwnSettings(draft, markdown))}
            onPictures={addPictures}
            onCaret={setCaret}
          />
          {preview && (
            <Findings
              findings={findings}
              strict={draft.mode === 'strict'}
              active={inText.find(({ start, end }) => start <= caret && caret <= end)}
              onShow={show}
              fixOf={(finding) => fixOf(finding, draft[(finding.field as Field) ?? 'markdown'] ?? '')}
              onFix={fix}
            />
          )}
        </div>
        <div className="proof">
          <div className="inline">
            <Segments label="Proof" value={proof} options={PROOFS} onChange={setProof} />
            {save.running ? <ProgressWithCancel {...save.running} /> : <span className="grow" />}
            <Button look="primary" icon={Download} busy={save.isPending} onClick={() => save.mutate()}>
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
          {proof === 'live' ? (
            <LivePage styles={preview?.styles} body={preview?.body} paper={preview && paperOf(preview.draft)} />
          ) : (
            <PdfPages id={id} draft={draft} stamp={stamp} />
          )}
        </div>
      </div>
    </Activity>
  );
}
