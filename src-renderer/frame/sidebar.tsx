import {
  Activity,
  ArrowUpRight,
  Brain,
  Building2,
  FileText,
  FolderInput,
  House,
  type LucideIcon,
  Plug,
  Search,
  Settings,
  Shapes,
  Users,
} from 'lucide-react';
import type { ReactNode } from 'react';
import logo from '../../assets/icons/icon.svg';
import { MODIFIER } from '../kit/hooks.ts';
import { go, hrefOf, PAGES, type Page } from '../kit/route.ts';
import { type Status, useStatus } from '../kit/shared-reads.ts';
import { type Tone, ToneIcon } from '../kit/states.tsx';

export const PAGE_ICONS: Record<Page, LucideIcon> = {
  home: House,
  memory: Brain,
  sources: FolderInput,
  preview: FileText,
  design: Shapes,
  personas: Users,
  team: Building2,
  clients: Plug,
  diagnostics: Activity,
  settings: Settings,
};

const STATE_TONES: Record<Status['state'], Tone> = {
  ready: 'good',
  starting: 'info',
  'sign-in': 'warn',
  attention: 'bad',
};

export function Sidebar({ current, onJump }: { current: Page; onJump(): void }): ReactNode {
  const { data: status, error } = useStatus();
  const troubled = status?.problems.map(({ remedy }) => (remedy.kind === 'open' ? remedy.page : 'home'));
  return (
    <nav className="sidebar" aria-label="Pages">
      <div className="wordmark">
        <img src={logo} alt="" width={22} height={22} />
        Frame Companion
      </div>
      {(Object.keys(PAGES) as Page[]).map((page) => {
        const Icon = PAGE_ICONS[page];
        return page === 'preview' ? (
          <button
            key={page}
            type="button"
            className="sidebar-item"
            title="Opens in its own window"
            onClick={() => go(page)}
          >
            <Icon />
            <span className="grow one-line">{PAGES[page]}</span>
            <ArrowUpRight />
          </button>
        ) : (
          <a
            key={page}
            className="sidebar-item"
            href={hrefOf(page)}
            aria-current={page === current ? 'page' : undefined}
          >
            <Icon />
            <span className="grow">{PAGES[page]}</span>
            {troubled?.includes(page) && <ToneIcon tone="warn" label="needs attention" />}
          </a>
        );
      })}
      <div className="grow" />
      <button type="button" className="sidebar-item" onClick={onJump}>
        <Search />
        <span className="grow one-line">Jump to</span>
        <kbd>{MODIFIER} K</kbd>
      </button>
      <a className="sidebar-item" href={hrefOf('home')} aria-live="polite">
        <ToneIcon tone={error ? 'bad' : STATE_TONES[status?.state ?? 'starting']} />
        {error ? 'Not running' : (status?.words ?? 'Starting…')}
      </a>
    </nav>
  );
}
