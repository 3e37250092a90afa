import { Milestone, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../kit/api.ts';
import { SearchBox } from '../kit/controls.tsx';
import { count, day } from '../kit/format.ts';
import { useSettled } from '../kit/hooks.ts';
import { Scroller } from '../kit/layout.tsx';
import { ShowMore, usePages } from '../kit/more.tsx';
import { hrefOf, useParameter } from '../kit/route.ts';
import { IN_BRAIN } from '../kit/shared-reads.ts';
import { Badge, Empty, Loaded } from '../kit/states.tsx';
import { ForgetFact } from './forget-dialogs.tsx';
import { type Fact, type InBrain, memoryHref } from './place.ts';

function EntityLink({ brain, entity }: InBrain & { entity: string }): ReactNode {
  return <a href={hrefOf('memory', { tab: 'timeline', brain, entity })}>{entity}</a>;
}

function Entry({ brain, fact }: InBrain & { fact: Fact }): ReactNode {
  const { subject, predicate, object, current, valid_from, valid_to, created_at, memory_id, sources } = fact;
  const link = (entity: string): ReactNode => <EntityLink brain={brain} entity={entity} />;
  return (
    <li className={current ? 'current' : undefined}>
      <div className="inline">
        <div className="grow">
          <p>
            {link(subject)} {predicate.replaceAll('_', ' ')} {link(object)} {current && <Badge tone="good">Now</Badge>}
          </p>
          <div className="byline">
            {valid_from ? 'From' : 'Recorded'} {day(valid_from ?? created_at)}
            {valid_to && ` until ${day(valid_to)}`}
            {sources && ` · stated ${count(sources)} times`}
            {memory_id && <a href={memoryHref(brain, memory_id)}>See the memory</a>}
          </div>
        </div>
        <ForgetFact brain={brain} fact={fact} />
      </div>
    </li>
  );
}

function Facts({ brain, entity }: InBrain & { entity: string }): ReactNode {
  const read = usePages([IN_BRAIN, 'timeline', brain, entity], (cursor) =>
    api.memory.timeline.$post({ json: { brain, entity, cursor } }),
  );
  const suggestions = read.data?.pages[0]?.suggestions;
  return (
    <>
      {suggestions && (
        <p className="inline wrap muted similar-names">
          Similar names:{' '}
          {suggestions.map((name) => (
            <EntityLink key={name} brain={brain} entity={name} />
          ))}
        </p>
      )}
      <Loaded read={read}>
        {({ pages }) =>
          pages[0]?.facts.length ? (
            <>
              <ol className="timeline">
                {pages
                  .flatMap(({ facts }) => facts)
                  .map((fact) => (
                    <Entry key={fact.id} brain={brain} fact={fact} />
                  ))}
              </ol>
              <ShowMore pages={read} />
            </>
          ) : (
            <Empty icon={SearchX} title={`No facts about “${entity}”`}>
              Type the whole name. Capitals do not matter.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

export function Timeline({ brain }: InBrain): ReactNode {
  const [text, setText] = useParameter('entity');
  const entity = useSettled(text.trim(), 200);
  return (
    <>
      <div className="inline">
        <SearchBox label="A person, project or thing" value={text} onChange={setText} />
      </div>
      <Scroller label="Timeline" className="card-form grow">
        {entity ? (
          <Facts brain={brain} entity={entity} />
        ) : (
          <Empty icon={Milestone} title="See how something changed">
            Type a name to see its facts in order: who owned a project, where someone worked, what came after what.
          </Empty>
        )}
      </Scroller>
    </>
  );
}
