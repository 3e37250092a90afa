import { CircleAlert, CircleCheck, Info, LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiError, codeOf } from './api-error.ts';
import { Button } from './controls.tsx';

export type Tone = 'good' | 'warn' | 'bad' | 'info';

const ICONS: Record<Tone, LucideIcon> = { good: CircleCheck, warn: TriangleAlert, bad: CircleAlert, info: Info };

export function ToneIcon({ tone, label }: { tone: Tone; label?: string }): ReactNode {
  const Icon = ICONS[tone];
  return <Icon className={tone} {...(label && { role: 'img', 'aria-label': label })} />;
}

export function Badge({ tone, children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone ?? ''}`}>{children}</span>;
}

/** A ref that scrolls its element into view when it appears. */
export const reveal = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: 'nearest' });

/** The app's messages put a command between backticks. */
export const withCommands = (text: string): ReactNode[] =>
  text.split(/(`[^`]+`)/).map((part, index) => (index % 2 ? <code key={part}>{part.slice(1, -1)}</code> : part));

/** `answers` marks the outcome of what the user just did, which a small window could leave out of sight. */
type NoticeProps = { tone: Tone; title: string; children?: ReactNode; action?: ReactNode; answers?: boolean };

export function Notice({ tone, title, children, action, answers }: NoticeProps): ReactNode {
  return (
    <div
      className={`notice notice-${tone}`}
      role={tone === 'bad' ? 'alert' : undefined}
      ref={answers ? reveal : undefined}
    >
      <ToneIcon tone={tone} />
      <div className="grow">
        <strong>{title}</strong>
        {children && <div>{typeof children === 'string' ? withCommands(children) : children}</div>}
      </div>
      {action}
    </div>
  );
}

export function Failure({ error, retry }: { error: Error | null; retry?(): void }): ReactNode {
  if (!error) return null;
  return (
    <Notice
      tone={/^job\.(stopped|cancelled)$/.test(codeOf(error) ?? '') ? 'info' : 'bad'}
      answers={!retry}
      title={error.message}
      action={retry && <Button onClick={retry}>Try again</Button>}
    >
      {error instanceof ApiError && error.fix}
    </Notice>
  );
}

type EmptyProps = { icon: LucideIcon; title: string; children?: ReactNode; action?: ReactNode };

export function Empty({ icon: Icon, title, children, action }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <strong>{title}</strong>
      <p>{children}</p>
      {action}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="loading" role="status">
      <LoaderCircle className="spin" /> Loading…
    </div>
  );
}

type Read<Data> = { data: Data | undefined; error: Error | null; refetch(): unknown };

/** A read's data, its wait or its failure. A later failure leaves the data, and any open form, in place. */
export function Loaded<Data>({ read, children }: { read: Read<Data>; children(data: Data): ReactNode }): ReactNode {
  return (
    <>
      <Failure error={read.error} retry={() => read.refetch()} />
      {read.data !== undefined ? children(read.data) : !read.error && <Loading />}
    </>
  );
}
