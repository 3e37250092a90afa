import { SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Reply, useRead } from '../kit/api.ts';
import { Button, Form, SearchBox } from '../kit/controls.tsx';
import { day } from '../kit/format.ts';
import { Section } from '../kit/layout.tsx';
import { useParameter } from '../kit/route.ts';
import { IN_BRAIN } from '../kit/shared-reads.ts';
import { Badge, Empty, Loaded } from '../kit/states.tsx';
import { DeadlineBadge } from '../memory/deadline.tsx';
import { type InBrain, sourceHref } from '../memory/place.ts';
import { TeamMissing, Whereabouts } from '../memory/whereabouts.tsx';
import { CHANGES } from './today.tsx';

type Answer = Reply<typeof api.today.ask.$post>;
type Citation = Answer['citations'][number];

function Quote({ brain, citation, isNumbered }: InBrain & { citation: Citation; isNumbered: boolean }): ReactNode {
  const { n, kind, quote, path, heading, author, date, change, superseded, current } = citation;
  return (
    <a className="padded plain quote" href={sourceHref(brain, citation)}>
      <p className="verbatim" dir="auto">
        {isNumbered && `[${n}] `}
        {quote}
      </p>
      <div className="byline">
        <Whereabouts brain={brain} item={citation} />
        {change && <Badge>{CHANGES[change]}</Badge>}
        {(superseded || current === false) && <Badge>No longer current</Badge>}
        <DeadlineBadge {...citation} />
        {[kind === 'fact' && 'Fact', heading ?? path, author, day(date)].filter(Boolean).join(' · ')}
      </div>
    </a>
  );
}

/** `answer` speaks to a model, unless one has worded it. `summary` is what a list says of itself. */
function Answered({
  brain,
  answered,
  answer,
  summary,
  worded_by,
  citations,
  closest = [],
  unmentioned,
  contradictions,
}: InBrain & Answer): ReactNode {
  const shown = answered ? citations : closest;
  const lead = worded_by
    ? answer
    : (summary ?? (!answered && shown.length > 0 && 'Nothing answers that for sure. These come closest.'));
  if (!lead && shown.length === 0) {
    return (
      <Empty icon={SearchX} title="Nothing is known about that">
        Try other words, or tell Claude to remember it.
      </Empty>
    );
  }
  return (
    <>
      {lead && <p className="padded verbatim">{lead}</p>}
      {contradictions && <p className="padded warn">These do not all agree. Check their dates.</p>}
      {shown.map((citation) => (
        <Quote key={citation.n} brain={brain} citation={citation} isNumbered={worded_by !== undefined} />
      ))}
      {unmentioned && !worded_by && (
        <p className="padded muted">None of these mentions “{unmentioned.join('”, “')}”.</p>
      )}
    </>
  );
}

export function Ask({ brain }: InBrain): ReactNode {
  const [question, setQuestion] = useParameter('ask');
  const [text, setText] = useState(question);
  const read = useRead([IN_BRAIN, 'ask', brain, question], () => api.today.ask.$post({ json: { brain, question } }), {
    enabled: question !== '',
  });
  function type(typed: string): void {
    setText(typed);
    if (!typed) setQuestion('');
  }
  const close = (
    <button type="button" className="link" onClick={() => type('')}>
      Close
    </button>
  );
  return (
    <>
      <Form className="inline ask" onSubmit={() => setQuestion(text.trim())}>
        <SearchBox
          label="Ask your memory"
          placeholder="Ask: what is overdue? What changed last week?"
          value={text}
          onChange={type}
        />
        <Button type="submit" look="primary" busy={read.isLoading}>
          Ask
        </Button>
      </Form>
      {question && (
        <Section title="Answer" actions={close}>
          {read.data?.team_missing && <TeamMissing />}
          <Loaded read={read}>
            {(answer) => (
              <div className="card">
                <Answered brain={brain} {...answer} />
              </div>
            )}
          </Loaded>
        </Section>
      )}
    </>
  );
}
