import { FilePlus } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { api, useAction, useRead } from '../kit/api.ts';
import { Button, Segments } from '../kit/controls.tsx';
import { moment } from '../kit/format.ts';
import { Loaded, Notice } from '../kit/states.tsx';
import { askBeforeLeaving } from '../kit/unsaved.ts';
import { BrandForm } from './brand-form.tsx';
import { Palette } from './palette.tsx';
import { Workbench } from './workbench.tsx';
import './brand-form.css';
import './preview.css';

const VIEWS = [
  ['document', 'Document'],
  ['brand', 'Your brand'],
  ['palette', 'Palette'],
] as const;

type View = (typeof VIEWS)[number][0];

export function PreviewWindow(): ReactNode {
  const [view, showView] = useState<View>('document');
  const setView = (next: View): void => askBeforeLeaving({ discard: () => showView(next) });
  const [editedSheet, setEditedSheet] = useState('');
  const [passedOver, setPassedOver] = useState<string>();
  const desk = useRead(['desk'], () => api.brand.desk.$get(), { every: 1_000 });
  const open = useAction((id: string) => api.brand.open.$post({ json: { id } }));
  const { waiting, others = [], previews = [], open: sheet } = desk.data ?? {};

  // A client's preview opens by itself, but never under the hands of someone who is typing, or who chose another draft.
  const opensByItself = waiting && waiting.id !== passedOver && sheet?.id !== editedSheet ? waiting.id : undefined;
  const { mutate } = open;
  useEffect(() => {
    if (opensByItself) mutate(opensByItself);
  }, [opensByItself, mutate]);

  function choose(id: string): void {
    setPassedOver(waiting?.id);
    open.mutate(id, { onSuccess: () => setView('document') });
  }

  return (
    <main className="studio">
      <header className="inline studio-bar">
        <h1>Brand preview</h1>
        <Segments label="View" value={view} options={VIEWS} onChange={setView} />
        <span className="grow muted one-line">{sheet?.from && view === 'document' && `From ${sheet.from.client}`}</span>
        {others.length + previews.length > 0 && (
          <select aria-label="Earlier drafts" value="" onChange={(event) => choose(event.target.value)}>
            <option value="">Earlier drafts</option>
            {others.map(({ id, title, fromOtherTab }) => (
              <option key={id} value={id}>
                {title + (fromOtherTab ? ' (other tab)' : '')}
              </option>
            ))}
            {previews.length > 0 && (
              <optgroup label="Previews from clients">
                {previews.map(({ id, title, client, at }) => (
                  <option key={id} value={id}>{`${title} (${client}, ${moment(at)})`}</option>
                ))}
              </optgroup>
            )}
          </select>
        )}
        <Button icon={FilePlus} onClick={() => choose('new')}>
          New
        </Button>
      </header>
      {waiting && !opensByItself && (
        <Notice
          tone="info"
          title={`${waiting.client} made a preview: ${waiting.title}`}
          action={
            <Button title="Your own draft is kept under Earlier drafts" onClick={() => choose(waiting.id)}>
              Open it
            </Button>
          }
        />
      )}
      {view === 'palette' && <Palette onSetUp={() => setView('brand')} />}
      {view === 'brand' && <BrandForm />}
      {sheet ? (
        <Workbench
          key={sheet.id}
          sheet={sheet}
          hidden={view !== 'document'}
          onEdited={() => setEditedSheet(sheet.id)}
        />
      ) : (
        <Loaded read={desk}>{() => null}</Loaded>
      )}
    </main>
  );
}
