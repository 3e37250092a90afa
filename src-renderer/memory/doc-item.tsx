import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import { day } from '../kit/format.ts';
import { Badge } from '../kit/states.tsx';
import { Excerpt } from './memory-item.tsx';
import { docHref, type InBrain } from './place.ts';
import { Whereabouts } from './whereabouts.tsx';

type Doc = {
  domain: string;
  path: string;
  title?: string;
  updated_at: string;
  date?: string;
  origin?: string;
  page?: number;
  private?: true;
};

/** A doc in a list of memories, with the passage that a search found. */
type Props = InBrain & { doc: Doc & { heading?: string; passage?: string; why?: { terms: string[] } } };

/** An excerpt is one run of text, in which a table's bars and rule would only be noise. */
const withPlainTables = (passage: string): string =>
  passage
    .replace(/^\|[ :|-]+\|$/gm, '')
    .replace(
      /^(…?)(?:\| )?(.*) \|$/gm,
      (_, cut, cells: string) => `${cut}${cells.split(' | ').filter(Boolean).join(' · ')};`,
    );

export function DocItem({ brain, doc }: Props): ReactNode {
  const { domain, path, title = path, heading, passage, why, updated_at, date = updated_at, origin, page } = doc;
  return (
    <li className="memory">
      <a href={docHref(doc.private ? 'local' : brain, doc)}>
        <strong dir="auto">
          {heading?.startsWith(title) ? heading : [title, heading].filter(Boolean).join(' › ')}
        </strong>
        {passage && <Excerpt text={withPlainTables(passage)} terms={why?.terms} />}
        <div className="byline">
          <Whereabouts brain={brain} item={doc} />
          <Badge>
            <FileText /> Doc
          </Badge>
          {[day(date), origin, page && `page ${page}`, domain !== 'default' && domain].filter(Boolean).join(' · ')}
        </div>
      </a>
    </li>
  );
}
