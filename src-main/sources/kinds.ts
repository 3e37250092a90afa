import { posix } from 'node:path';
import { CONVERSATIONS } from './exports/arrange.ts';
import { Unread } from './problems.ts';
import type { SourceFile } from './shapes.ts';
import type { Reader } from './tree.ts';

const READERS: [name: RegExp, load: () => Promise<Reader>][] = [
  [/\.(?:md|markdown|mdx)$/i, async () => (await import('./readers/markdown.ts')).readMarkdown],
  [/\.(?:txt|text)$/i, async () => (await import('./readers/markdown.ts')).readText],
  [/\.(?:csv|tsv)$/i, async () => (await import('./readers/csv.ts')).readCsv],
  [/\.(?:html?|xhtml)$/i, async () => (await import('./readers/html.ts')).readHtml],
  [/\.do[ct][xm]$/i, async () => (await import('./office/word.ts')).readWord],
  [/\.p(?:pt|ps|ot)[xm]$/i, async () => (await import('./office/slides.ts')).readSlides],
  [/\.xl[st][xm]$/i, async () => (await import('./office/sheets.ts')).readSheets],
  [/\.pdf$/i, async () => (await import('./pdf/pdf.ts')).readPdf],
  [CONVERSATIONS, async () => (await import('./exports/conversations.ts')).readConversations],
];

const SAVE_AS: [name: RegExp, fix: string][] = [
  [/\.(?:doc|odt|rtf|pages)$/i, 'Save it as a Word file (.docx).'],
  [/\.(?:xls|xlsb|ods|numbers)$/i, 'Save it as an Excel file (.xlsx).'],
  [/\.(?:ppt|odp|key)$/i, 'Save it as a PowerPoint file (.pptx).'],
  [/\.g(?:doc|sheet|slides)$/i, 'It only points to Google Drive. Download the document as an Office file.'],
  [
    /\.jsonl$/i,
    'If it is an export of a brain, bring it in under Memory, Import and export, or with frame-mcp import.',
  ],
];

export async function readerFor({ path, days }: SourceFile): Promise<Reader> {
  if (days) return (await import('./exports/slack.ts')).readChannel;
  const load = READERS.find(([name]) => name.test(path))?.[1];
  if (load) return load();
  const ending = posix.extname(path).toLowerCase();
  throw new Unread(
    'unknown-kind',
    `Files ${ending ? `that end in ${ending}` : 'with no ending'} are not read.`,
    SAVE_AS.find(([name]) => name.test(path))?.[1] ?? 'If it holds text, save it as Word, PDF, Markdown or plain text.',
  );
}
