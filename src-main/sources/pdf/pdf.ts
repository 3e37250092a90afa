import { damaged, encrypted, MB, Unread } from '../problems.ts';
import type { Draft } from '../shapes.ts';
import { dateOf } from '../text/dates.ts';
import { paged } from '../text/pages.ts';
import { titleOf } from '../text/title.ts';
import type { Input } from '../tree.ts';
import { piecesOf } from './layout.ts';
import { linesOf } from './page.ts';
import { type Pdfium, pdfium } from './pdfium.ts';
import type { Bookmark, Line } from './shapes.ts';

const MAX_BYTES = 200 * MB;
const MAX_PAGES = 10_000;
const LOCKED = [4, 5];
const PICTURE_OR_FORM = [3, 5];
const MAX_STAMP = 40;

function outlineOf(pdf: Pdfium, document: number): Bookmark[] {
  const found = new Map<number, Bookmark>();
  const visit = (parent: number, level: number): void => {
    let mark = pdf.call('Bookmark_GetFirstChild', document, parent);
    // A damaged outline can run in a circle.
    for (; mark && !found.has(mark); mark = pdf.call('Bookmark_GetNextSibling', document, mark)) {
      const title = pdf.text((...out) => pdf.call('Bookmark_GetTitle', mark, ...out));
      const page = pdf.call('Dest_GetDestPageIndex', document, pdf.call('Bookmark_GetDest', document, mark)) + 1;
      found.set(mark, { title, page, level });
      if (level < 6) visit(mark, level + 1);
    }
  };
  visit(0, 1);
  return [...found.values()];
}

function holdsPicture(pdf: Pdfium, page: number): boolean {
  const objects = Array.from({ length: pdf.call('Page_CountObjects', page) }, (_, at) =>
    pdf.call('Page_GetObject', page, at),
  );
  return objects.some((object) => PICTURE_OR_FORM.includes(pdf.call('PageObj_GetType', object)));
}

/** `unread` are the pages that are damaged, or only pictures. A scanner may add a page number or its own name. */
function pagesOf(pdf: Pdfium, document: number): { pages: Line[][]; unread: number[] } {
  const length = pdf.call('_GetPageCount', document);
  if (length > MAX_PAGES)
    throw new Unread('too-large', `It has over ${MAX_PAGES.toLocaleString('en')} pages.`, 'Split it.');
  const unread: number[] = [];
  const pages = Array.from({ length }, (_, at) => {
    const page = pdf.call('_LoadPage', document, at);
    const lines = page ? linesOf(pdf, page, at + 1) : [];
    const words = lines.map(({ text }) => text).join(' ');
    const isStamp = words.length <= MAX_STAMP && (!/\p{L}/u.test(words) || /scan/i.test(words));
    const isDrawn = lines.length === 0 && pdf.call('Page_CountObjects', page) !== 0;
    if (isDrawn || (isStamp && holdsPicture(pdf, page))) {
      unread.push(at + 1);
      lines.length = 0;
    }
    pdf.call('_ClosePage', page);
    return lines;
  });
  return { pages, unread };
}

function contentOf(pdf: Pdfium, bytes: number, length: number) {
  const document = pdf.call('_LoadMemDocument', bytes, length, 0);
  if (!document) throw LOCKED.includes(pdf.call('_GetLastError')) ? encrypted() : damaged('it does not open as a PDF');
  try {
    const [title, keywords, modified, created] = ['Title', 'Keywords', 'ModDate', 'CreationDate'].map((name) =>
      pdf.withBytes(Buffer.from(`${name}\0`), (key) =>
        pdf.text((...out) => pdf.call('_GetMetaText', document, key, ...out)),
      ),
    );
    return { ...pagesOf(pdf, document), outline: outlineOf(pdf, document), title, keywords, date: modified || created };
  } finally {
    pdf.call('_CloseDocument', document);
  }
}

export async function* readPdf({ tree, file }: Input): AsyncGenerator<Draft> {
  const [bytes, pdf] = [await tree.bytes(file.path, MAX_BYTES), await pdfium()];
  let content: ReturnType<typeof contentOf>;
  try {
    content = pdf.withBytes(bytes, (pointer) => contentOf(pdf, pointer, bytes.length));
  } catch (error) {
    // A crash leaves the engine's memory in any state, so the next file gets a new one.
    if (!(error instanceof Unread)) pdfium.started = undefined;
    throw error;
  }
  const { pages, unread, outline, title, keywords, date } = content;
  const draft = paged(piecesOf(pages, outline));
  if (!draft.text && unread.length > 0) {
    throw new Unread(
      'scan',
      'It is a scan: its pages are pictures, with no text layer.',
      'Run text recognition (OCR) on it, and save it.',
    );
  }
  const listed = `${unread.slice(0, 20).join(', ')}${unread.length > 20 ? ` and ${unread.length - 20} more` : ''}`;
  yield {
    ...draft,
    title: titleOf(draft.text, title),
    saved: await dateOf(
      /(\d{4})(\d\d)(\d\d)/
        .exec(date ?? '')
        ?.slice(1)
        .join('-'),
    ),
    tags: keywords?.split(/[,;]/),
    warnings: unread.length > 0 ? [`These pages have no text layer, and were not read: ${listed}.`] : [],
  };
}
