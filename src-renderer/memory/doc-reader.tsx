import { Pencil } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useCallback, useState } from 'react';
import { api, useRead } from '../kit/api.ts';
import { Button, Select, Switch } from '../kit/controls.tsx';
import { day, moment } from '../kit/format.ts';
import { Diff, Facts, Scroller } from '../kit/layout.tsx';
import { IN_BRAIN, useStatus } from '../kit/shared-reads.ts';
import { Badge, Loaded, Loading, Notice } from '../kit/states.tsx';
import { CopyDocDialog, DeleteDialog, MoveDialog, type OpenDoc, WriteDialog } from './doc-dialogs.tsx';
import { docHref, type InBrain, useServerName } from './place.ts';

const RenderedDoc = lazy(async () => ({ default: (await import('./rendered-doc.tsx')).RenderedDoc }));

/** A file's name and the last name of its doc's path differ only in what this drops. */
const lettersOf = (name = ''): string =>
  name
    .toLowerCase()
    .replace(/#.*|(?: [0-9a-f]{32})?\.[a-z]{2,4}(?:#.*)?$/, '')
    .replace(/[^\p{L}\p{N}]/gu, '');

function Text({ brain, doc: { domain, content, outgoing } }: InBrain & { doc: OpenDoc }): ReactNode {
  const hrefOf = useCallback(
    (target: string) => {
      const linked = outgoing.find(
        ({ path }) => lettersOf(path.split('.').at(-1)) === lettersOf(target.split('/').at(-1)),
      );
      return linked && docHref(brain, { domain, path: linked.path });
    },
    [brain, domain, outgoing],
  );
  return (
    <Suspense fallback={<Loading />}>
      <RenderedDoc content={content} hrefOf={hrefOf} />
    </Suspense>
  );
}

function Links({ brain, doc: { domain, incoming, outgoing } }: InBrain & { doc: OpenDoc }): ReactNode {
  const listed = (links: OpenDoc['incoming']): ReactNode =>
    links.length > 0 && (
      <div className="inline wrap">
        {[...new Set(links.map(({ path }) => path))].map((path) => (
          <a key={path} href={docHref(brain, { domain, path })}>
            {path}
          </a>
        ))}
      </div>
    );
  return (
    incoming.length + outgoing.length > 0 && (
      <Facts pairs={{ 'Links to': listed(outgoing), 'Linked from': listed(incoming) }} />
    )
  );
}

function Actions({ brain, doc }: InBrain & { doc: OpenDoc }): ReactNode {
  const [dialog, setDialog] = useState<'edit' | 'move' | 'delete' | 'copy'>();
  const isOnServer = useServerName(brain) !== undefined;
  const team = useStatus().data?.brains.find(({ access }) => access && !isOnServer);
  const props = { brain, doc, onClose: () => setDialog(undefined) };
  return (
    <div className="inline wrap">
      <Button icon={Pencil} onClick={() => setDialog('edit')}>
        Edit
      </Button>
      <Button onClick={() => setDialog('move')}>Move</Button>
      {team && <Button onClick={() => setDialog('copy')}>Copy to team</Button>}
      <Button onClick={() => setDialog('delete')}>Delete</Button>
      {dialog === 'edit' && <WriteDialog {...props} />}
      {dialog === 'move' && <MoveDialog {...props} />}
      {dialog === 'delete' && <DeleteDialog {...props} />}
      {dialog === 'copy' && team && <CopyDocDialog {...props} team={team} />}
    </div>
  );
}

export function Reader({
  brain,
  doc: { domain, path },
}: InBrain & { doc: { domain: string; path: string } }): ReactNode {
  const [revision, setRevision] = useState<number>();
  const [changes, setChanges] = useState(false);
  const json = { brain, domain, path, revision, changes };
  return (
    <Scroller label="Doc" className="card-form">
      <Loaded read={useRead([IN_BRAIN, 'doc', json], () => api.docs.read.$post({ json }), { keepLast: true })}>
        {(read) => {
          const doc = { ...read, domain };
          const dates = new Map(doc.revisions.map((each) => [each.revision, `, ${moment(each.created_at)}`]));
          const numbers = Array.from({ length: doc.latest_revision }, (_, index) => doc.latest_revision - index);
          return (
            <div className="stack">
              <div>
                <h2 dir="auto">{doc.title ?? doc.path}</h2>
                <small>
                  {[doc.path, doc.origin && `from ${doc.origin}`, doc.date && day(doc.date)]
                    .filter(Boolean)
                    .join(' · ')}
                </small>
              </div>
              {doc.tags && (
                <div className="inline wrap">
                  {doc.tags.map((tag) => (
                    <Badge key={tag}>{tag}</Badge>
                  ))}
                </div>
              )}
              {doc.retired && (
                <Notice tone="info" title="Retired, because its file is gone">
                  Searches leave it out. To bring it back, restore the file, or edit and save it here.
                </Notice>
              )}
              <div className="inline wrap">
                <Actions brain={brain} doc={doc} />
                <Select
                  label="Revision"
                  value={String(doc.revision)}
                  options={numbers.map((number) => [String(number), `Revision ${number}${dates.get(number) ?? ''}`])}
                  onChange={(number) =>
                    setRevision(Number(number) === doc.latest_revision ? undefined : Number(number))
                  }
                />
                {doc.revision > 1 && <Switch label="Show changes" showLabel on={changes} onChange={setChanges} />}
              </div>
              {doc.patch && <Diff label="Changes from the revision before" text={doc.patch} />}
              <Text brain={brain} doc={doc} />
              <Links brain={brain} doc={doc} />
            </div>
          );
        }}
      </Loaded>
    </Scroller>
  );
}
