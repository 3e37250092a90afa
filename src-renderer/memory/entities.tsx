import { UsersRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, useRead } from '../kit/api.ts';
import { SearchBox } from '../kit/controls.tsx';
import { useSettled } from '../kit/hooks.ts';
import { Scroller } from '../kit/layout.tsx';
import { hrefOf, useParameter, useRoute } from '../kit/route.ts';
import { IN_BRAIN } from '../kit/shared-reads.ts';
import { Empty, Loaded } from '../kit/states.tsx';
import { Entity } from './entity.tsx';
import type { InBrain } from './place.ts';

export function Entities({ brain }: InBrain): ReactNode {
  const { entity: chosen } = useRoute().params;
  const [text, setText] = useParameter('search', ['entity']);
  const part = useSettled(text.trim(), 200);
  const list = useRead([IN_BRAIN, 'entities', brain, part], () => api.entities.$post({ json: { brain, part } }), {
    keepLast: true,
  });
  // A name that is not listed may still be mentioned.
  const entity = chosen ?? (part && !list.isPlaceholderData && list.data ? (list.data.entities[0] ?? part) : undefined);
  return (
    <>
      <div className="inline">
        <SearchBox label="A person, project or thing" value={text} onChange={setText} />
      </div>
      <div className="split">
        <Scroller label="People and things" className="card entities">
          <Loaded read={list}>
            {({ entities, more }) => (
              <ul>
                {entities.map((name) => (
                  <li key={name}>
                    <a
                      className="choice one-line"
                      dir="auto"
                      aria-current={name === entity}
                      href={hrefOf('memory', { tab: 'entities', brain, search: text, entity: name })}
                    >
                      {name}
                    </a>
                  </li>
                ))}
                {more && <li className="list-heading">Type a name to find others.</li>}
                {entities.length === 0 && (
                  <li className="list-heading">{part ? 'No name matches.' : 'No names yet.'}</li>
                )}
              </ul>
            )}
          </Loaded>
        </Scroller>
        <Scroller label="What is known" className="card-form">
          {entity ? (
            <Entity key={entity} brain={brain} entity={entity} />
          ) : (
            <Empty icon={UsersRound} title="Everything about one name">
              Choose or type a person, project or thing to see its facts, how they changed, and the notes and docs that
              mention it.
            </Empty>
          )}
        </Scroller>
      </div>
    </>
  );
}
