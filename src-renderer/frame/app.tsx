import { Component, type ComponentType, lazy, type ReactNode, Suspense, useEffect, useState } from 'react';
import { ClientsPage } from '../clients/clients-page.tsx';
import { DesignPage } from '../design/design-page.tsx';
import { DiagnosticsPage } from '../diagnostics/diagnostics-page.tsx';
import { HomePage } from '../home/home-page.tsx';
import { DiscardQuestion } from '../kit/dialog.tsx';
import { useShortcut } from '../kit/hooks.ts';
import { PAGES, type Page, useRoute } from '../kit/route.ts';
import { useWindowInfo } from '../kit/shared-reads.ts';
import { Failure, Loading } from '../kit/states.tsx';
import { Toasts } from '../kit/toasts.tsx';
import { MemoryPage } from '../memory/memory-page.tsx';
import { PersonasPage } from '../personas/personas-page.tsx';
import { SettingsPage } from '../settings/settings-page.tsx';
import { SourcesPage } from '../sources/sources-page.tsx';
import { TeamPage } from '../team/team-page.tsx';
import { Jump } from './jump.tsx';
import { Sidebar } from './sidebar.tsx';
import './frame.css';

const PreviewWindow = lazy(async () => ({ default: (await import('../preview/preview-window.tsx')).PreviewWindow }));

const VIEWS: Record<Exclude<Page, 'preview'>, ComponentType> = {
  home: HomePage,
  memory: MemoryPage,
  sources: SourcesPage,
  design: DesignPage,
  personas: PersonasPage,
  team: TeamPage,
  clients: ClientsPage,
  diagnostics: DiagnosticsPage,
  settings: SettingsPage,
};

/** A fault in one page leaves the sidebar working. */
class PageBoundary extends Component<{ children: ReactNode }, { error: Error | null }> {
  override state: { error: Error | null } = { error: null };

  static getDerivedStateFromError = (error: Error): { error: Error } => ({ error });

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <div className="page">
        <Failure error={this.state.error} retry={() => this.setState({ error: null })} />
      </div>
    );
  }
}

function MainWindow({ page }: { page: keyof typeof VIEWS }): ReactNode {
  const [jumping, setJumping] = useState(false);
  useShortcut('k', () => setJumping(true));
  const View = VIEWS[page];
  return (
    <div className="frame">
      <Sidebar current={page} onJump={() => setJumping(true)} />
      <main key={page}>
        <PageBoundary>
          <View />
        </PageBoundary>
      </main>
      {jumping && <Jump onClose={() => setJumping(false)} />}
    </div>
  );
}

export function App(): ReactNode {
  const { page } = useRoute();
  const theme = useWindowInfo().data?.theme;
  useEffect(() => {
    document.title = `${PAGES[page]} · Frame Companion`;
    document.documentElement.dataset.theme = theme;
  }, [page, theme]);
  return (
    <>
      {page === 'preview' ? (
        <PageBoundary>
          <Suspense fallback={<Loading />}>
            <PreviewWindow />
          </Suspense>
        </PageBoundary>
      ) : (
        <MainWindow page={page} />
      )}
      <DiscardQuestion />
      <Toasts />
    </>
  );
}
