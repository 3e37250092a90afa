import { Shapes } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { api, type Reply, useAction, useRead } from '../kit/api.ts';
import { Button, Select } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { moment, plural } from '../kit/format.ts';
import { Facts } from '../kit/layout.tsx';
import { Empty, Loaded, Notice } from '../kit/states.tsx';
import { toast } from '../kit/toasts.tsx';
import { Drawing, type View } from './drawing.tsx';

type Lock = NonNullable<Reply<typeof api.design.watch.$post>['lock']>;

const WATCH_MS = 400;

function LockNotice({ path, lock }: { path: string; lock: Lock }): ReactNode {
  // The lock that the user was shown, and not one that has taken its place since.
  const [shown, setShown] = useState<Lock>();
  const remove = useAction((stamp: string) => api.design.unlock.$post({ json: { path, stamp } }), {
    failsInPlace: true,
    done({ removed }) {
      setShown(undefined);
      toast(
        removed ? 'The lock is removed' : 'Another program has taken the lock, so it was left.',
        removed ? 'good' : 'bad',
      );
    },
  });
  const owner = lock.pid ? `process ${lock.pid} on ${lock.hostname ?? 'an unknown computer'}` : 'an unknown program';
  return (
    <>
      <Notice
        tone="warn"
        title="This file is locked, so it cannot be edited"
        action={<Button onClick={() => setShown(lock)}>Remove lock…</Button>}
      >
        The lock belongs to {owner}, which {lock.running === false ? 'is no longer running' : 'may still be running'}.
      </Notice>
      {shown && (
        <Dialog
          title="Remove the lock?"
          onClose={() => setShown(undefined)}
          action={remove}
          confirm={{ label: 'Remove lock', danger: true, run: () => remove.mutate(shown.stamp) }}
        >
          <p>Do this only if nothing is editing the file. Two programs saving at once can lose an edit.</p>
          <Facts
            pairs={{
              Process: shown.pid,
              Computer: shown.hostname,
              Since: shown.startedAt && !Number.isNaN(Date.parse(shown.startedAt)) && moment(shown.startedAt),
              Lock: shown.lockPath,
            }}
          />
        </Dialog>
      )}
    </>
  );
}

function Sheet({ path, view, onPage }: { path: string; view: View; onPage(id: string): void }): ReactNode {
  const { name, revision, pages, pageId, picture } = view;
  const page = pages.find(({ id }) => id === pageId);
  return (
    <>
      <div className="inline wrap">
        <div className="grow">
          <h2 className="one-line">{name}</h2>
          <small>
            Revision {revision}, {plural(page?.nodes ?? 0, 'layer')}
          </small>
        </div>
        <Select label="Page" value={pageId} options={pages.map(({ id, name }) => [id, name])} onChange={onPage} />
      </div>
      {picture ? (
        <Drawing key={pageId} path={path} view={view} picture={picture} pageName={page?.name ?? ''} />
      ) : (
        <div className="canvas blank">
          <Empty icon={Shapes} title="This page is empty">
            It redraws as soon as something is added.
          </Empty>
        </div>
      )}
    </>
  );
}

export function Viewer({ path }: { path: string }): ReactNode {
  const [pageId, setPageId] = useState<string>();
  const watch = useRead(['watch', path], () => api.design.watch.$post({ json: { path } }), { every: WATCH_MS });
  const view = useRead(['design', path, pageId], () => api.design.view.$post({ json: { path, pageId } }), {
    enabled: watch.isFetched,
    keepLast: true,
    large: true,
  });
  // Each drawing is finished and shown before the next begins, so edits that come faster than it cannot starve the page.
  const stamp = watch.data?.stamp;
  const drawn = useRef(stamp);
  const { isFetching, refetch } = view;
  useEffect(() => {
    if (isFetching || drawn.current === stamp) return;
    drawn.current = stamp;
    void refetch();
  }, [stamp, isFetching, refetch]);
  return (
    <div className="stack design-viewer">
      {watch.data?.lock && <LockNotice path={path} lock={watch.data.lock} />}
      <Loaded read={view}>{(data) => <Sheet path={path} view={data} onPage={setPageId} />}</Loaded>
    </div>
  );
}
