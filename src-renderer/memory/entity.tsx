import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../kit/api.ts';
import { count, day } from '../kit/format.ts';
import { Section } from '../kit/layout.tsx';
import { ShowMore, usePages } from '../kit/more.tsx';
import { IN_BRAIN } from '../kit/shared-reads.ts';
import { Badge, Empty, Loaded } from '../kit/states.tsx';
import { DocItem } from './doc-item.tsx';
import { ForgetFact } from './forget-dialogs.tsx';
import { MemoryItem } from './memory-item.tsx';
import { entityHref, type Fact, type InBrain, memoryHref, useClientNames } from './place.ts';

type Props = InBrain & { entity: string };

function EntityLink({ brain, entity }: Props): ReactNode {
  return <a href={entityHref(brain, entity)}>{entity}</a>;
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

function Facts({ brain, entity }: Props): ReactNode {
  const read = usePages([IN_BRAIN, 'timeline', brain, entity], (cursor) =>
    api.entities.timeline.$post({ json: { brain, entity, cursor } }),
  );
  const { suggestions = [], entity: stored } = read.data?.pages[0] ?? {};
  const facts = read.data?.pages.flatMap((page) => page.facts) ?? [];
  return (
    <Loaded read={read}>
      {() => (
        <>
          {suggestions.length > 0 && (
            <p className="inline wrap muted">
              Similar names:{' '}
              {suggestions.map((name) => (
                <EntityLink key={name} brain={brain} entity={name} />
              ))}
            </p>
          )}
          {facts.length > 0 && (
            <Section title={stored ? `Facts about ${stored}, oldest first` : 'Facts, oldest first'}>
              <ol className="timeline">
                {facts.map((fact) => (
                  <Entry key={fact.id} brain={brain} fact={fact} />
                ))}
              </ol>
              <ShowMore pages={read} />
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}

function Mentions({ brain, entity }: Props): ReactNode {
  const read = usePages([IN_BRAIN, 'mentions', brain, entity], (cursor) =>
    api.entities.mentions.$post({ json: { brain, entity, cursor } }),
  );
  const mentions = read.data?.pages.flatMap((page) => page.mentions) ?? [];
  const why = { terms: read.data?.pages[0]?.words ?? [] };
  const names = useClientNames(mentions.flatMap(({ memory }) => memory ?? []));
  return (
    <Section title="Notes and docs, latest first">
      <Loaded read={read}>
        {() =>
          mentions.length > 0 ? (
            <ul className="mentions">
              {mentions.map(({ memory, doc }) =>
                memory ? (
                  <MemoryItem
                    key={memory.id}
                    brain={brain}
                    memory={memory}
                    terms={why.terms}
                    clientName={names[memory.client]}
                  />
                ) : (
                  doc && <DocItem key={`${doc.domain} ${doc.path}`} brain={brain} doc={{ ...doc, why }} />
                ),
              )}
            </ul>
          ) : (
            <Empty icon={SearchX} title={`No note or doc mentions “${entity}”`} />
          )
        }
      </Loaded>
      <ShowMore pages={read} />
    </Section>
  );
}

export function Entity(props: Props): ReactNode {
  return (
    <div className="stack">
      <h2 className="entity-name" dir="auto">
        {props.entity}
      </h2>
      <Facts {...props} />
      <Mentions {...props} />
    </div>
  );
}
