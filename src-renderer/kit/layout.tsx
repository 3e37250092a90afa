import type { ReactNode } from 'react';
import { ago, moment } from './format.ts';
import { useClock } from './hooks.ts';

type PageProps = { title: string; lead: string; actions?: ReactNode; wide?: boolean; children: ReactNode };

/** A page that takes another's place would start as far down as that one was. */
const scrollToTop = (page: HTMLElement | null): void => void page?.closest('main')?.scrollTo(0, 0);

/** A wide page fills the window, and its panes scroll by themselves. */
export function PageLayout({ title, lead, actions, wide, children }: PageProps): ReactNode {
  return (
    <div className={wide ? 'page wide' : 'page'} ref={scrollToTop}>
      <header className="page-header">
        <div className="grow">
          <h1>{title}</h1>
          <p className="muted">{lead}</p>
        </div>
        {actions}
      </header>
      {children}
    </div>
  );
}

export function Section({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="section" aria-label={title}>
      <div className="inline">
        <h2 className="grow">{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}

type RowProps = { icon?: ReactNode; title: ReactNode; detail?: ReactNode; children?: ReactNode };

/** A line of a card: what it is on the left, and its controls on the right. */
export function Row({ icon, title, detail, children }: RowProps): ReactNode {
  return (
    <div className="row">
      {icon}
      <div className="grow">
        <div className="row-title">{title}</div>
        {detail && <div className="muted small">{detail}</div>}
      </div>
      {children}
    </div>
  );
}

/** Names and values. A pair without a value is left out. */
export function Facts({ pairs }: { pairs: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(pairs).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Ago({ at }: { at: string }): ReactNode {
  useClock();
  return (
    <time dateTime={at} onPointerEnter={({ currentTarget }) => currentTarget.setAttribute('title', moment(at))}>
      {ago(at)}
    </time>
  );
}

/** A box that scrolls, which the keyboard must be able to reach. */
export function Scroller({
  label,
  className,
  children,
}: {
  label: string;
  className: string;
  children: ReactNode;
}): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari gives a scrolling box no focus without it.
    <section className={`scroller ${className}`} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

export function Code({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <Scroller label={label} className="code">
      <pre>{children}</pre>
    </Scroller>
  );
}

/** Lines that start with + were added, and those with - removed. A patch's header is left out. */
export function Diff({ label, text }: { label: string; text: string }): ReactNode {
  const kinds: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'muted' };
  return (
    <Code label={label}>
      {text
        .replace(/^(Index:|===).*?\n(?=@@ )/s, '')
        .trimEnd()
        .split('\n')
        .map((line, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a line has no identity but its place.
          <span key={index} className={`diff-line ${kinds[line.charAt(0)] ?? ''}`}>
            {line.replace(/^@@ \S+ \+(\d+).*/, 'From line $1') || ' '}
          </span>
        ))}
    </Code>
  );
}
