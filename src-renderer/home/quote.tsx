import { lazy, type ReactNode, Suspense } from 'react';
import type { Citation } from '../../src-main/brain/ask/compose.ts';
import { day } from '../kit/format.ts';
import { Badge } from '../kit/states.tsx';
import { DeadlineBadge } from '../memory/deadline.tsx';
import { type InBrain, sourceHref } from '../memory/place.ts';
import { Whereabouts } from '../memory/whereabouts.tsx';
import { CHANGES } from './today.tsx';

const RenderedDoc = lazy(async () => ({ default: (await import('../memory/rendered-doc.tsx')).RenderedDoc }));

type Props = InBrain & { citation: Citation; isNumbered: boolean };

const noLink = (): undefined => undefined;

/** A passage that begins inside a table is no table until it has its header again. */
function markdownOf({ quote, table_header }: Citation): string {
  if (!table_header) return quote;
  const columns = table_header.replace(/^\s*\||\|\s*$/g, '').split(/(?<!\\)\|/).length;
  return `${table_header}\n|${' - |'.repeat(columns)}\n${quote}`;
}

function DocQuote({ brain, citation, isNumbered }: Props): ReactNode {
  const { n, path, origin = path, page, heading, date } = citation;
  return (
    <div className="padded quote">
      <Suspense>
        <RenderedDoc content={markdownOf(citation)} hrefOf={noLink} />
      </Suspense>
      <div className="byline">
        {isNumbered && `[${n}]`}
        <Whereabouts brain={brain} item={citation} />
        <a href={sourceHref(brain, citation)}>{origin}</a>
        {[page && `page ${page}`, heading, day(date)].filter(Boolean).join(' · ')}
      </div>
    </div>
  );
}

export function Quote(props: Props): ReactNode {
  const { brain, citation, isNumbered } = props;
  const { n, kind, quote, path, author, date, change, superseded, current, best_match } = citation;
  // In a list of changes, a doc's quote is only its title.
  if (kind === 'doc' && !change) return <DocQuote {...props} />;
  return (
    <a className="padded plain quote" href={sourceHref(brain, citation)}>
      <p className="verbatim" dir="auto">
        {isNumbered && `[${n}] `}
        {quote}
      </p>
      <div className="byline">
        <Whereabouts brain={brain} item={citation} />
        {change && <Badge>{CHANGES[change]}</Badge>}
        {best_match && <Badge>Closest match, but older</Badge>}
        {(superseded || current === false) && <Badge>No longer current</Badge>}
        <DeadlineBadge {...citation} />
        {[kind === 'fact' && 'Fact', path, author, day(date)].filter(Boolean).join(' · ')}
      </div>
    </a>
  );
}
