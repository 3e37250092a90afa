import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import type { ComponentType, MouseEvent, ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import type { ViewName } from '../../src-main/base/tool.ts';
import { Loading, Notice } from '../kit/states.tsx';
import { Toasts } from '../kit/toasts.tsx';
import { AnswerView } from './answer-view.tsx';
import { connect, type Shown } from './chat.ts';
import { DesignView } from './design-view.tsx';
import { DocumentView } from './document-view.tsx';
import '../styles/base.css';
import '../styles/controls.css';
import '../styles/layout.css';
import '../memory/memory.css';
import '../preview/preview.css';
import './views.css';

const VIEWS = { document: DocumentView, design: DesignView, answer: AnswerView } satisfies Record<ViewName, unknown>;

const element = document.getElementById('root') as HTMLElement;
const View = VIEWS[element.dataset.view as ViewName] as ComponentType<Shown<object, object>>;
const root = createRoot(element);

// A view shows one moment of a chat, so what it has read is never read again.
const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, staleTime: Infinity },
    mutations: { networkMode: 'always' },
  },
});

/** A double click would save twice, or answer the question that its first click has just put under the pointer. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1 && !(event.target as Element).closest('.pager, .picture')) event.stopPropagation();
}

function draw(content: ReactNode): void {
  root.render(
    <QueryClientProvider client={queryClient}>
      <div className="stack view" onClickCapture={ignoreSecondClick}>
        {content}
      </div>
      <Toasts />
    </QueryClientProvider>,
  );
}

draw(<Loading />);
connect().then(
  (shown) => draw(<View {...shown} />),
  // The fix is worded for the model, which has it too.
  (error: Error) => draw(<Notice tone="warn" title={error.message} />),
);
