import { SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Reply, useRead } from '../kit/api.ts';
import { Button, Form, SearchBox } from '../kit/controls.tsx';
import { plural } from '../kit/format.ts';
import { Section } from '../kit/layout.tsx';
import { useParameter } from '../kit/route.ts';
import { IN_BRAIN } from '../kit/shared-reads.ts';
import { Empty, Loaded } from '../kit/states.tsx';
import type { InBrain } from '../memory/place.ts';
import { TeamMissing } from '../memory/whereabouts.tsx';
import { Quote } from './quote.tsx';

type Answer = Reply<typeof api.today.ask.$post>;

/** Of sources that do not convince, so many are shown unasked. */
const CLOSEST_SHOWN = 3;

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
  const throughBest = closest.findIndex(({ best_match }) => best_match) + 1;
  // A list that is empty has said all, and what a search found beside it only distracts.
  const unsure = answered || summary ? 0 : Math.max(CLOSEST_SHOWN, throughBest);
  const [shown, others] = [[...citations, ...closest.slice(0, unsure)], closest.slice(unsure)];
  const quotes = (sources: Answer['citations']): ReactNode =>
    sources.map((source) => <Quote key={source.n} brain={brain} citation={source} isNumbered={Boolean(worded_by)} />);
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
      {quotes(shown)}
      {unmentioned && !worded_by && shown.length > 0 && (
        <p className="padded muted">None of these mentions “{unmentioned.join('”, “')}”.</p>
      )}
      {others.length > 0 && (
        <details className="weaker">
          <summary className="padded">{plural(others.length, 'weaker match', 'weaker matches')}</summary>
          {quotes(others)}
        </details>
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
