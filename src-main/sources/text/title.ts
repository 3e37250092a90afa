import { leadingTitle } from './syntax.ts';
import { oneLine } from './write.ts';

/**
 * A document's properties often keep the title of its template, so a stated title counts only if it stands near the
 * top of the text. An opening heading counts only if no other is as high: otherwise it names the first chapter.
 */
export function titleOf(text: string, stated = ''): string | undefined {
  const title = oneLine(stated);
  const lines = text.slice(0, 1_000).split('\n');
  if (title && lines.some((line) => line.replace(/^#+ |[*\\]/g, '') === title)) return title;
  return text.includes('\n# ') ? undefined : leadingTitle(text);
}
