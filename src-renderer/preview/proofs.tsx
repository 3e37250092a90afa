import { type ReactNode, useLayoutEffect, useState } from 'react';
import { PAGE_SIZES, type Paper } from '../../src-main/brand/document/choices.ts';
import { api, useRead } from '../kit/api.ts';
import { Button } from '../kit/controls.tsx';
import { plural } from '../kit/format.ts';
import { useSettled } from '../kit/hooks.ts';
import { Scroller } from '../kit/layout.tsx';
import { Loaded } from '../kit/states.tsx';
import { type Draft, TAB } from './live-preview.ts';
import { messagesOf, Warnings } from './warnings.tsx';

const TYPING_PAUSE_MS = 400;
const SHEET_MARGINS = 48;

/** Keeps the part that is being written in view. */
function replaceBody(page: Document, body: string): void {
  const blocks = (): Element[] => [...page.querySelectorAll('h1, h2, h3, h4, p, li, th, td, pre')];
  const before = blocks().map((block) => block.textContent);
  page.body.innerHTML = body;
  if (before.length === 0) return;
  const changed = blocks().find((block, index) => block.textContent !== before[index]);
  changed?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

/** The branded page, in a frame that can run and fetch nothing. Changing it in place keeps its scroll position and fonts. */
export function LivePage({
  styles = '',
  body = '',
  paper = 'letter',
}: {
  styles?: string;
  body?: string;
  paper?: Paper;
}): ReactNode {
  const [page, setPage] = useState<Document | null>(null);
  const { width } = PAGE_SIZES[paper];

  useLayoutEffect(() => {
    if (!page) return;
    const sheet = page.createElement('style');
    // With no background of its own, the root would take the sheet's white.
    sheet.textContent = `${styles}\n:root{background:linear-gradient(#0000,#0000);scrollbar-width:thin;scroll-padding:48px}:root>body{margin-top:4px}`;
    page.head.append(sheet);
    return () => sheet.remove();
  }, [page, styles]);

  useLayoutEffect(() => {
    if (page) replaceBody(page, body);
  }, [page, body]);

  useLayoutEffect(() => {
    const frame = page?.defaultView?.frameElement;
    if (!frame) return;
    const fit = new ResizeObserver(() => {
      page.body.style.zoom = String(Math.max(0.1, Math.min(1, (frame.clientWidth - SHEET_MARGINS) / width)));
    });
    const stay = (event: Event): void => event.preventDefault();
    fit.observe(frame);
    page.addEventListener('click', stay);
    return () => {
      fit.disconnect();
      page.removeEventListener('click', stay);
    };
  }, [page, width]);

  return (
    <iframe
      title="Branded page"
      src="document.html"
      sandbox="allow-same-origin"
      onLoad={(event) => setPage(event.currentTarget.contentDocument)}
    />
  );
}

export function PdfPages({ id, draft: typed, stamp }: { id: string; draft: Draft; stamp?: string }): ReactNode {
  const draft = useSettled(typed, TYPING_PAUSE_MS);
  const [first, setFirst] = useState(1);
  const json = { id, draft, first, tab: TAB };
  const read = useRead(['pages', json, stamp], () => api.brand.pages.$post({ json }), {
    keepLast: true,
    large: true,
  });
  return (
    <Loaded read={read}>
      {({ pages, total, warnings }) => {
        const last = pages.at(-1)?.page ?? 0;
        return (
          <>
            <Warnings messages={messagesOf(warnings)} />
            <Scroller key={first} label="PDF pages" className="pdf-pages stack">
              {pages.map(({ page, url, width, height }) => (
                <img key={page} src={url} width={width} height={height} alt={`Page ${page} of ${total}`} />
              ))}
              <div className="inline">
                <span className="grow muted">{plural(total, 'page')}</span>
                {first > 1 && <Button onClick={() => setFirst(1)}>First pages</Button>}
                {last < total && <Button onClick={() => setFirst(last + 1)}>Next pages</Button>}
              </div>
            </Scroller>
          </>
        );
      }}
    </Loaded>
  );
}
