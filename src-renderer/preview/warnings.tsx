import type { ReactNode } from 'react';
import { plural } from '../kit/format.ts';
import { Scroller } from '../kit/layout.tsx';
import { Notice } from '../kit/states.tsx';

type Props = { messages: string[]; title?: string; action?: ReactNode };

/** All of them, in a box that leaves room for the page. */
export function Warnings({ messages, title = plural(messages.length, 'warning'), action }: Props): ReactNode {
  if (messages.length === 0) return null;
  return (
    <Notice tone="warn" title={title} action={action}>
      <Scroller label={title} className="warnings">
        {[...new Set(messages)].map((message) => (
          <p key={message}>{message}</p>
        ))}
      </Scroller>
    </Notice>
  );
}

export const messagesOf = (warnings: { message: string }[] = []): string[] => warnings.map(({ message }) => message);
