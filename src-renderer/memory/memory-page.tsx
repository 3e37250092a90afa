import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, Segments } from '../kit/controls.tsx';
import { PageLayout } from '../kit/layout.tsx';
import { go, useRoute } from '../kit/route.ts';
import { useBrainChanges } from '../kit/shared-reads.ts';
import { BrainChoice } from './brain-choice.tsx';
import { Browse } from './browse.tsx';
import { AddDialog } from './dialogs.tsx';
import { Docs } from './docs.tsx';
import { Entities } from './entities.tsx';
import { Recalled } from './recalled.tsx';
import { Transfer } from './transfer.tsx';
import './memory.css';

const TABS = [
  ['', 'Memories'],
  ['recalled', 'Recently recalled'],
  ['docs', 'Docs'],
  ['entities', 'People and things'],
  ['transfer', 'Import and export'],
] as const;

/** A call names its brain, and files go in and out of this computer's alone. */
const TABS_WITH_OWN_BRAIN = ['recalled', 'transfer'];

export function MemoryPage(): ReactNode {
  const { tab = '', brain = '' } = useRoute().params;
  const [adding, setAdding] = useState(false);
  useBrainChanges();
  const views: Record<string, ReactNode> = {
    recalled: <Recalled />,
    docs: <Docs key={brain} brain={brain} />,
    entities: <Entities key={brain} brain={brain} />,
    transfer: <Transfer />,
  };
  const actions = (
    <>
      {!TABS_WITH_OWN_BRAIN.includes(tab) && (
        <BrainChoice brain={brain} onChange={(next) => go('memory', { tab, brain: next })} />
      )}
      <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
        Add memory
      </Button>
    </>
  );
  return (
    <PageLayout wide title="Memory" lead="Everything your AI apps can recall." actions={actions}>
      <Segments<string>
        look="tabs"
        label="View"
        value={tab}
        options={TABS}
        onChange={(next) => go('memory', { tab: next, brain })}
      />
      {views[tab] ?? <Browse key={brain} brain={brain} />}
      {adding && <AddDialog brain={brain} onClose={() => setAdding(false)} />}
    </PageLayout>
  );
}
