import { FileText, Folder } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Reply, useRead } from '../kit/api.ts';
import { SearchBox, Select, Switch } from '../kit/controls.tsx';
import { moment } from '../kit/format.ts';
import { useSettled } from '../kit/hooks.ts';
import { Diff, Scroller } from '../kit/layout.tsx';
import { ShowMore, usePages } from '../kit/more.tsx';
import { go, useParameter, useRoute } from '../kit/route.ts';
import { IN_BRAIN } from '../kit/shared-reads.ts';
import { Empty, Loaded } from '../kit/states.tsx';
import type { InBrain } from './place.ts';

type Doc = Reply<typeof api.memory.docs.$post>['docs'][number];
type Branch = { doc?: Doc; children: Map<string, Branch> };

type Place = Pick<Doc, 'domain' | 'path'>;

const keyOf = ({ domain, path }: Place): string => `${domain} ${path}`;

/** Domains form the first level, if there is more than one. */
function treeOf(docs: Doc[]): Branch {
  const root: Branch = { children: new Map() };
  const severalDomains = docs.some(({ domain }) => domain !== docs[0]?.domain);
  for (const doc of docs) {
    let branch = root;
    for (const name of [...(severalDomains ? [doc.domain] : []), ...doc.path.split('.')]) {
      const child = branch.children.get(name) ?? { children: new Map() };
      branch.children.set(name, child);
      branch = child;
    }
    branch.doc = doc;
  }
  return root;
}

function Tree({ branch, open, onOpen }: { branch: Branch; open: Place; onOpen(doc: Doc): void }): ReactNode {
  return [...branch.children].map(([name, { doc, children }]) => (
    <li key={name}>
      {doc ? (
        <button type="button" className="choice" aria-current={keyOf(doc) === keyOf(open)} onClick={() => onOpen(doc)}>
          <FileText className="muted" /> <span className="one-line">{doc.title ?? name}</span>
        </button>
      ) : (
        <div className="branch muted">
          <Folder /> <span className="one-line">{name}</span>
        </div>
      )}
      {children.size > 0 && (
        <ul>
          <Tree branch={{ children }} open={open} onOpen={onOpen} />
        </ul>
      )}
    </li>
  ));
}

function Reader({ brain, doc: { domain, path } }: InBrain & { doc: Place }): ReactNode {
  const [revision, setRevision] = useState<number>();
  const [changes, setChanges] = useState(false);
  const json = { brain, domain, path, revision, changes };
  return (
    <Scroller label="Doc" className="card-form">
      <Loaded read={useRead([IN_BRAIN, 'doc', json], () => api.memory.doc.$post({ json }), { keepLast: true })}>
        {(doc) => {
          const dates = new Map(doc.revisions.map((each) => [each.revision, `, ${moment(each.created_at)}`]));
          const numbers = Array.from({ length: doc.latest_revision }, (_, index) => doc.latest_revision - index);
          return (
            <div className="stack">
              <div>
                <h2>{doc.title ?? doc.path}</h2>
                <small>{doc.path}</small>
              </div>
              <div className="inline wrap">
                <Select
                  label="Revision"
                  value={String(doc.revision)}
                  options={numbers.map((number) => [String(number), `Revision ${number}${dates.get(number) ?? ''}`])}
                  onChange={(number) => setRevision(Number(number))}
                />
                {doc.revision > 1 && <Switch label="Show changes" showLabel on={changes} onChange={setChanges} />}
              </div>
              {doc.patch && <Diff label="Changes from the revision before" text={doc.patch} />}
              <p className="verbatim" dir="auto">
                {doc.content}
              </p>
            </div>
          );
        }}
      </Loaded>
    </Scroller>
  );
}

export function Docs({ brain }: InBrain): ReactNode {
  const { domain, path } = useRoute().params;
  const [text, setText] = useParameter('search');
  const choose = (doc: Place): void =>
    go('memory', { tab: 'docs', brain, search: text, domain: doc.domain, path: doc.path });
  const search = useSettled(text.trim(), 200);
  const read = usePages([IN_BRAIN, 'docs', brain, search], (cursor) =>
    api.memory.docs.$post({ json: { brain, search, cursor } }),
  );
  return (
    <>
      <div className="inline">
        <SearchBox label="Search docs" value={text} onChange={setText} />
      </div>
      <Loaded read={read}>
        {({ pages }) => {
          const docs = pages.flatMap((page) => page.docs);
          // A link may name a doc that is further down the list than has been read.
          const chosen = domain && path && { domain, path };
          const open = chosen && (!search || docs.some((doc) => keyOf(doc) === keyOf(chosen))) ? chosen : docs[0];
          if (!open) {
            return (
              <div className="card grow">
                <Empty icon={FileText} title={search ? 'No doc matches' : 'No docs yet'}>
                  Docs are longer texts that stay up to date, such as plans. Ask Claude to write one, or import a folder
                  of Markdown.
                </Empty>
              </div>
            );
          }
          return (
            <div className="split">
              <Scroller label="Docs" className="card">
                <ul className="doc-tree">
                  <Tree branch={treeOf(docs)} open={open} onOpen={choose} />
                </ul>
                <ShowMore pages={read} />
              </Scroller>
              <Reader key={keyOf(open)} brain={brain} doc={open} />
            </div>
          );
        }}
      </Loaded>
    </>
  );
}
