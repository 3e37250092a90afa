import { FilePlus } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { api, useAction, useRead } from '../kit/api.ts';
import { Button, Segments, Select } from '../kit/controls.tsx';
import { Loaded, Notice } from '../kit/states.tsx';
import { Palette } from './palette.tsx';
import { Workbench } from './workbench.tsx';
import './preview.css';

const VIEWS = [
  ['document', 'Document'],
  ['palette', 'Palette'],
] as const;

const titled = (title: string): string => title || 'Untitled';

export function PreviewWindow(): ReactNode {
  const [view, setView] = useState<'document' | 'palette'>('document');
  const [editedSheet, setEditedSheet] = useState('');
  const [passedOver, setPassedOver] = useState<string>();
  const desk = useRead(['desk'], () => api.brand.desk.$get(), { every: 1_000 });
  const open = useAction((id: string) => api.brand.open.$post({ json: { id } }));
  const { waiting, others = [], open: sheet } = desk.data ?? {};

  // A client's preview opens by itself, but never under the hands of someone who is typing, or who chose another draft.
  const opensByItself = waiting && waiting.at !== passedOver && sheet?.id !== editedSheet ? waiting.at : undefined;
  const { mutate } = open;
  useEffect(() => {
    if (opensByItself) mutate('latest');
  }, [opensByItself, mutate]);

  function choose(id: string): void {
    setPassedOver(waiting?.at);
    open.mutate(id, { onSuccess: () => setView('document') });
  }

  return (
    <main className="studio">
      <header className="inline studio-bar">
        <h1>Brand preview</h1>
        <Segments label="View" value={view} options={VIEWS} onChange={setView} />
        <span className="grow muted one-line">{sheet?.from && view === 'document' && `From ${sheet.from.client}`}</span>
        {others.length > 0 && (
          <Select
            label="Earlier drafts"
            value=""
            options={[
              ['', 'Earlier drafts'],
              ...others.map(
                ({ id, title, fromOtherTab }) => [id, titled(title) + (fromOtherTab ? ' (other tab)' : '')] as const,
              ),
            ]}
            onChange={choose}
          />
        )}
        <Button icon={FilePlus} onClick={() => choose('new')}>
          New
        </Button>
      </header>
      {waiting && !opensByItself && (
        <Notice
          tone="info"
          title={`${waiting.client} made a preview: ${titled(waiting.title)}`}
          action={
            <Button title="Your own draft is kept under Earlier drafts" onClick={() => open.mutate('latest')}>
              Open it
            </Button>
          }
        />
      )}
      {view === 'palette' && <Palette />}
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
