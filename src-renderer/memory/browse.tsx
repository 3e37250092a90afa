import { Brain, SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '../kit/api.ts';
import { SearchBox } from '../kit/controls.tsx';
import { memoryCount } from '../kit/format.ts';
import { useSettled } from '../kit/hooks.ts';
import { Scroller } from '../kit/layout.tsx';
import { ShowMore, usePages } from '../kit/more.tsx';
import { hrefOf, useParameter, useRoute } from '../kit/route.ts';
import { IN_BRAIN } from '../kit/shared-reads.ts';
import { Empty, Loaded } from '../kit/states.tsx';
import { Detail } from './detail.tsx';
import { DocItem } from './doc-item.tsx';
import { Filters, NO_FILTER } from './filters.tsx';
import { MemoryItem } from './memory-item.tsx';
import { type InBrain, type Memory, useClientNames } from './place.ts';
import { type Selection, SelectionBar, useSelection } from './selection.tsx';
import { TeamMissing } from './whereabouts.tsx';

const TYPING_PAUSE_MS = 150;

type TickProps = { memory: Memory; selection: Selection; disabled: boolean };

function Tick({ memory: { id, content }, selection: { ids, select }, disabled }: TickProps): ReactNode {
  return (
    <label>
      <input
        type="checkbox"
        aria-label={`Select: ${content.slice(0, 60)}`}
        disabled={disabled}
        checked={ids.has(id)}
        onChange={({ target }) => select(target.checked ? [...ids, id] : [...ids].filter((other) => other !== id))}
      />
    </label>
  );
}

function NothingListed({ isNarrowed }: { isNarrowed: boolean }): ReactNode {
  return isNarrowed ? (
    <Empty icon={SearchX} title="No memory matches">
      Try other words, or fewer filters.
    </Empty>
  ) : (
    <Empty icon={Brain} title="Nothing is remembered yet">
      Tell Claude “remember that…”, add a memory yourself, or import your notes.
    </Empty>
  );
}

export function Browse({ brain }: InBrain): ReactNode {
  const { id: openId } = useRoute().params;
  const [text, setText] = useParameter('search');
  const [filter, setFilter] = useState(NO_FILTER);
  const search = useSettled(text.trim(), TYPING_PAUSE_MS);
  const key = JSON.stringify([brain, search, filter]);
  const pages = usePages([IN_BRAIN, 'memories', key], (cursor) =>
    api.memory.list.$post({ json: { brain, search, filter, cursor } }),
  );
  const { total, docs = [], team_missing } = pages.data?.pages[0] ?? {};
  // A hit can move from one page to the next while the user reads.
  const memories = [
    ...new Map(pages.data?.pages.flatMap((page) => page.memories).map((each) => [each.id, each])).values(),
  ];
  // The list before stays on screen until the new one arrives, and must not be selected in the new one's name.
  const outdated = pages.isPlaceholderData;
  const names = useClientNames(memories);
  const shown = memories.map(({ id }) => id);
  const selection = useSelection({ brain, key, filter, shown, continues: !search && pages.hasNextPage });
  const summary = `${total === undefined && pages.hasNextPage ? 'the best ' : ''}${memoryCount(total ?? shown.length)}`;

  return (
    <>
      <div className="inline wrap filters">
        <SearchBox label="Search memories and docs" placeholder="Search" value={text} onChange={setText} />
        <Filters brain={brain} filter={filter} names={names} onChange={setFilter} />
      </div>
      {team_missing && <TeamMissing />}
      <Loaded read={pages}>
        {() => (
          <div className="memories">
            <div className="card memory-list">
              <SelectionBar {...{ brain, selection, summary, outdated }} total={total ?? shown.length} />
              <Scroller label="Memories" className="">
                <ul>
                  {docs.map((doc) => (
                    <DocItem key={`${doc.domain} ${doc.path} ${doc.passage}`} brain={brain} doc={doc} />
                  ))}
                  {docs.length > 0 && (
                    <li className="memory more-docs">
                      <a href={hrefOf('memory', { tab: 'docs', brain, search })}>All docs that match…</a>
                    </li>
                  )}
                  {memories.map((memory) => (
                    <MemoryItem
                      key={memory.id}
                      brain={brain}
                      memory={memory}
                      clientName={names[memory.client]}
                      isOpen={memory.id === openId}
                    >
                      <Tick memory={memory} selection={selection} disabled={outdated} />
                    </MemoryItem>
                  ))}
                </ul>
                <ShowMore pages={pages} />
                {memories.length + docs.length === 0 && (
                  <NothingListed isNarrowed={search !== '' || JSON.stringify(filter) !== JSON.stringify(NO_FILTER)} />
                )}
              </Scroller>
            </div>
            {openId && <Detail key={openId} brain={brain} id={openId} />}
          </div>
        )}
      </Loaded>
    </>
  );
}
