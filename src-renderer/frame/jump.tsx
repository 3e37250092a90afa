import { type LucideIcon, Search } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { Modal } from '../kit/dialog.tsx';
import { go, PAGES, type Page } from '../kit/route.ts';
import { reveal } from '../kit/states.tsx';
import { PAGE_ICONS } from './sidebar.tsx';

type Destination = { label: string; icon: LucideIcon; page: Page; params?: Record<string, string> };

const place = (label: string, page: Page, params?: Destination['params']): Destination => ({
  label,
  icon: PAGE_ICONS[page],
  page,
  params,
});

const TOP_LEVEL = Object.entries(PAGES).map(([page, label]) => place(label, page as Page));

const INNER = [
  place('Docs', 'memory', { tab: 'docs' }),
  place('People and things', 'memory', { tab: 'entities' }),
  place('Deadlines', 'home', { view: 'due' }),
  place('Review', 'home', { view: 'review' }),
  place('Recently recalled', 'memory', { tab: 'recalled' }),
  place('Import and export', 'memory', { tab: 'transfer' }),
  place('Try a tool', 'diagnostics', { tab: 'tools' }),
  place('Recent calls', 'diagnostics', { tab: 'calls' }),
  place('Join a team', 'settings'),
];

function destinationsFor(text: string): Destination[] {
  if (!text) return TOP_LEVEL;
  const matching = [...TOP_LEVEL, ...INNER].filter(({ label }) => label.toLowerCase().includes(text.toLowerCase()));
  return [...matching, { ...place(`Search memories for “${text}”`, 'memory', { search: text }), icon: Search }];
}

export function Jump({ onClose }: { onClose(): void }): ReactNode {
  const [text, setText] = useState('');
  const [active, setActive] = useState(0);
  const destinations = destinationsFor(text.trim());

  function choose(destination: Destination | undefined): void {
    onClose();
    if (destination) go(destination.page, destination.params);
  }

  function onKeyDown(event: KeyboardEvent): void {
    // Enter and the arrows belong to the input method while it is composing a word.
    if (event.nativeEvent.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setActive((active + step + destinations.length) % destinations.length);
    else if (event.key === 'Enter') choose(destinations[active]);
    else return;
    event.preventDefault();
  }

  return (
    <Modal label="Jump to" className="jump" closesOnClickOutside onClose={onClose}>
      <input
        role="combobox"
        aria-label="Go to a page, or search memories"
        placeholder="Go to a page, or search memories"
        aria-expanded
        aria-controls="destinations"
        aria-activedescendant={`destination-${active}`}
        value={text}
        onKeyDown={onKeyDown}
        onChange={(event) => {
          setText(event.target.value);
          setActive(0);
        }}
      />
      <div id="destinations" role="listbox" aria-label="Destinations">
        {destinations.map((destination, index) => (
          <button
            key={destination.label}
            id={`destination-${index}`}
            type="button"
            role="option"
            ref={index === active ? reveal : undefined}
            tabIndex={-1}
            className="choice inline"
            aria-selected={index === active}
            onClick={() => choose(destination)}
          >
            <destination.icon className="muted" />
            <span className="one-line">{destination.label}</span>
          </button>
        ))}
      </div>
    </Modal>
  );
}
