import { History, SearchX } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { api, type Reply, useRead } from '../kit/api.ts';
import { givenBy, holdings, moment } from '../kit/format.ts';
import { Ago, Scroller } from '../kit/layout.tsx';
import { ShowMore, usePages } from '../kit/more.tsx';
import { go, useRoute } from '../kit/route.ts';
import { IN_BRAIN, useCalls, useStatus } from '../kit/shared-reads.ts';
import { Empty, Loaded } from '../kit/states.tsx';
import { DocItem } from './doc-item.tsx';
import { MemoryItem } from './memory-item.tsx';
import { useClientNames } from './place.ts';

type Lookup = Reply<typeof api.recalled.$post>['lookups'][number];

function Returned({ lookup }: { lookup: Lookup }): ReactNode {
  const used = useStatus().data?.brains.find(({ clients }) => clients.includes(lookup.client));
  const brain = used && !used.isDefault ? used.id : '';
  const read = useRead([IN_BRAIN, 'returned', brain, lookup.seq], () =>
    api.recalled.given.$post({ json: { brain, memories: lookup.memories, docs: lookup.docs } }),
  );
  const names = useClientNames(read.data?.memories);
  return (
    <Scroller label="Memories returned" className="card">
      <h2 className="list-heading">
        What {lookup.client} was given on {moment(lookup.at)}
      </h2>
      {!givenBy(lookup) && (
        <Empty icon={SearchX} title="Nothing was found">
          If you expected something, search for it under Memories: it may be in another domain or brain.
        </Empty>
      )}
      <Loaded read={read}>
        {({ memories, docs }) => {
          const gone = holdings({
            memories: lookup.memories.length - memories.length,
            docs: lookup.docs.length - docs.length,
          });
          return (
            <ul>
              {memories.map((memory) => (
                <MemoryItem key={memory.id} brain={brain} memory={memory} clientName={names[memory.client]} />
              ))}
              {docs.map((doc) => (
                <DocItem key={doc.path} brain={brain} doc={doc} />
              ))}
              {lookup.facts > 0 && (
                <li className="padded muted">
                  {holdings({ facts: lookup.facts })}. People and things shows the facts of any name.
                </li>
              )}
              {gone && <li className="padded muted">Not shown: {gone}, since erased, moved or in another brain.</li>}
            </ul>
          );
        }}
      </Loaded>
    </Scroller>
  );
}

export function Recalled(): ReactNode {
  const { call: wanted, brain } = useRoute().params;
  const read = usePages(['recalled'], (cursor) => api.recalled.$post({ json: { cursor } }));
  // Diagnostics links to calls that are further back than the list has been read.
  const seq = Number(wanted) || 0;
  const linked = useRead(['lookup', seq], () => api.recalled.one.$post({ json: { seq } }), { enabled: seq > 0 });
  const [lastCall, { refetch }] = [useCalls().data?.[0]?.seq, read];
  useEffect(() => {
    if (lastCall) void refetch({ cancelRefetch: false });
  }, [lastCall, refetch]);
  return (
    <Loaded read={read}>
      {({ pages }) => {
        const lookups = pages.flatMap((page) => page.lookups);
        const chosen = seq ? (lookups.find((lookup) => lookup.seq === seq) ?? linked.data?.[0]) : lookups[0];
        if (lookups.length === 0) {
          return (
            <div className="card grow">
              <Empty icon={History} title="Nothing has been recalled yet">
                When an AI app looks something up, you see here exactly which memories and docs it was given.
              </Empty>
            </div>
          );
        }
        return (
          <div className="split">
            <Scroller label="Calls" className="card">
              {lookups.map((lookup) => (
                <button
                  key={lookup.seq}
                  type="button"
                  className="choice"
                  title={lookup.tool}
                  aria-current={lookup.seq === chosen?.seq}
                  onClick={() => go('memory', { tab: 'recalled', call: String(lookup.seq), brain })}
                >
                  <div className="one-line">{lookup.client}</div>
                  <small>
                    {givenBy(lookup) || 'Nothing found'} · <Ago at={lookup.at} />
                  </small>
                </button>
              ))}
              <ShowMore pages={read} />
            </Scroller>
            {chosen && <Returned lookup={chosen} />}
          </div>
        );
      }}
    </Loaded>
  );
}
