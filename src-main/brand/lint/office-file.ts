// A Word, PowerPoint or PDF file is linted as the Markdown that its reader makes of it.
import { lastAtMost } from '../positions.ts';
import type { Finding } from './finding.ts';

/** Page `page` runs from `start` in the text to the next one's. */
export type ReadText = { text: string; pages?: { page: number; start: number }[]; warnings: string[] };

/** A long file comes in several parts. Throws if the file cannot be read. */
export type ReadOfficeFile = (path: string, signal?: AbortSignal) => Promise<ReadText[]>;

const HOW_READ =
  'Lines and columns count in the text as it was read, so find each place by its match and page. Headers, footers, comments and pictures were not checked.';

export const isOfficeFile = (path: string): boolean => /\.(?:do[ct][xm]|p(?:pt|ps|ot)[xm]|pdf)$/i.test(path);

function withPages(findings: Finding[], { text, pages = [] }: ReadText): Finding[] {
  const lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const pageStarts = pages.map(({ start }) => start);
  return findings.map((finding) => {
    const offset = (lineStarts[finding.line - 1] ?? 0) + finding.column - 1;
    return { ...finding, page: pages[lastAtMost(pageStarts, offset)]?.page };
  });
}

/** `note` names what was not checked. */
export async function lintOfficeFile(
  parts: ReadText[],
  lint: (markdown: string) => Promise<Finding[]>,
): Promise<{ findings: Finding[]; note: string }> {
  const findings: Finding[][] = [];
  for (const part of parts) findings.push(withPages(await lint(part.text), part));
  return { findings: findings.flat(), note: [HOW_READ, ...parts.flatMap(({ warnings }) => warnings)].join(' ') };
}
