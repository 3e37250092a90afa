import { FilePlus, FileText, Folder } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Reply } from '../kit/api.ts';
import { Button, SearchBox } from '../kit/controls.tsx';
import { useSettled } from '../kit/hooks.ts';
import { Scroller } from '../kit/layout.tsx';
import { ShowMore, usePages } from '../kit/more.tsx';
import { go, hrefOf, useParameter, useRoute } from '../kit/route.ts';
import { IN_BRAIN } from '../kit/shared-reads.ts';
import { Badge, Empty, Loaded } from '../kit/states.tsx';
import { useSyncedChanges } from '../sources/use-sources.ts';
import { WriteDialog } from './doc-dialogs.tsx';
import { Reader } from './doc-reader.tsx';
import type { InBrain } from './place.ts';

type Doc = Reply<typeof api.docs.list.$post>['docs'][number];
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
  const titles = Map.groupBy(branch.children.values(), ({ doc }) => doc?.title);
  // Every week's minutes may have one title, and then only their names tell them apart.
  const labelOf = ({ title }: Doc, name: string): string => (title && titles.get(title)?.length === 1 ? title : name);
  return [...branch.children].map(([name, { doc, children }]) => (
    <li key={name}>
      {doc ? (
        <button type="button" className="choice" aria-current={keyOf(doc) === keyOf(open)} onClick={() => onOpen(doc)}>
          <FileText className="muted" /> <span className="one-line">{labelOf(doc, name)}</span>
          {doc.retired && <Badge>Retired</Badge>}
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

export function Docs({ brain }: InBrain): ReactNode {
  const { domain, path } = useRoute().params;
  const [text, setText] = useParameter('search');
  const [writing, setWriting] = useState(false);
  const choose = (doc: Place): void =>
    go('memory', { tab: 'docs', brain, search: text, domain: doc.domain, path: doc.path });
  useSyncedChanges();
  const search = useSettled(text.trim(), 200);
  const read = usePages([IN_BRAIN, 'docs', brain, search], (cursor) =>
    api.docs.list.$post({ json: { brain, search, cursor } }),
  );
  return (
    <>
      <div className="inline">
        <SearchBox label="Search docs" value={text} onChange={setText} />
        <Button icon={FilePlus} onClick={() => setWriting(true)}>
          New doc
        </Button>
      </div>
      {writing && <WriteDialog brain={brain} onClose={() => setWriting(false)} />}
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
                  Docs are longer texts that stay up to date, such as plans. Write one, ask Claude to, or{' '}
                  <a href={hrefOf('sources')}>bring in your files</a>.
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
