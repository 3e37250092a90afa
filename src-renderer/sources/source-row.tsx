import { FileArchive, FileText, Folder } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, useAction } from '../kit/api.ts';
import { Button, Checkbox, Switch } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { count, fileName, plural } from '../kit/format.ts';
import { Ago, Row, Scroller } from '../kit/layout.tsx';
import { useStatus } from '../kit/shared-reads.ts';
import { Badge, Notice } from '../kit/states.tsx';
import { toast } from '../kit/toasts.tsx';
import { docHref } from '../memory/place.ts';
import type { SyncJob } from './add-source.tsx';
import type { Source } from './use-sources.ts';

const ICONS = { folder: Folder, file: FileText, zip: FileArchive };

const LISTS = {
  failed: 'Could not be read',
  skipped: 'Skipped',
  masked: 'Secrets masked',
  warnings: 'Partly read',
} as const;

function Listed({
  title,
  omitted = 0,
  children,
}: {
  title: string;
  omitted?: number;
  children: ReactNode[];
}): ReactNode {
  if (children.length === 0) return null;
  return (
    <details>
      <summary>
        {title}: {count(children.length + omitted)}
      </summary>
      <Scroller label={title} className="source-notes">
        <ul>
          {children}
          {omitted > 0 && <li className="muted">and {count(omitted)} more</li>}
        </ul>
      </Scroller>
    </details>
  );
}

function RemoveDialog({ source: { id, path, team }, onClose }: { source: Source; onClose(): void }): ReactNode {
  const [keepDocs, setKeepDocs] = useState(false);
  const remove = useAction(() => api.sources.remove.$post({ json: { id, keepDocs } }), {
    failsInPlace: true,
    done({ deleted, kept }) {
      toast(`Removed. Erased ${plural(deleted, 'doc')}${kept ? ` and kept ${count(kept)}` : ''}.`);
      onClose();
    },
  });
  return (
    <Dialog
      title={`Remove “${fileName(path)}”?`}
      onClose={onClose}
      action={remove}
      confirm={{ label: 'Remove', danger: true, run: remove.mutate }}
    >
      <p>
        {keepDocs
          ? 'Its docs stay, and no longer follow their files.'
          : `Its docs, retired ones too, are erased from ${team ? `your team’s brain on ${team}` : 'this computer’s brain'}. Edited ones stay.`}{' '}
        Your files are not touched.
      </p>
      <Checkbox checked={keepDocs} onChange={setKeepDocs}>
        Keep its docs
      </Checkbox>
    </Dialog>
  );
}

export function SourceRow({ source, job }: { source: Source; job: SyncJob }): ReactNode {
  const { id, path, kind = 'folder', domain, team, watch, isCopy, docs, synced_at, report, problem } = source;
  const [removing, setRemoving] = useState(false);
  const setWatch = useAction((watch: boolean) => api.sources.watch.$post({ json: { id, watch } }));
  const isLocalDefault = useStatus().data?.brains.some(({ isDefault, access }) => isDefault && !access);
  const brain = team || isLocalDefault ? '' : 'local';
  const edited = report?.skipped.filter(({ reason }) => reason === 'edited').length;
  const sync = (preferFiles: boolean): void => job.mutate({ id, preferFiles });
  const Icon = ICONS[kind];
  const title = (
    <>
      {fileName(path)} {team && <Badge tone="info">Shared on {team}</Badge>}{' '}
      {domain !== 'default' && <Badge>{domain}</Badge>}
    </>
  );
  const detail = (
    <>
      <div className="verbatim">
        {isCopy ? 'A copy of what was dropped here. Name its path instead to follow changes.' : path}
      </div>
      {synced_at ? (
        <>
          {plural(docs, 'doc')} · synced <Ago at={synced_at} />
        </>
      ) : (
        'Not finished yet'
      )}
    </>
  );
  return (
    <section className="source" aria-label={fileName(path)}>
      <Row icon={<Icon className="muted" />} title={title} detail={detail}>
        {!isCopy && <Switch label="Watch" showLabel on={watch} onChange={setWatch.mutate} />}
        <Button disabled={job.running !== undefined} onClick={() => sync(false)}>
          Sync now
        </Button>
        <Button disabled={job.running !== undefined} onClick={() => setRemoving(true)}>
          Remove
        </Button>
      </Row>
      <div className="source-extra">
        {problem && (
          <Notice tone="warn" title={problem.message}>
            {problem.fix}
          </Notice>
        )}
        {edited ? (
          <Notice
            tone="warn"
            title={`${plural(edited, 'doc')} changed both here and in the file`}
            action={<Button onClick={() => sync(true)}>Use the files’ text</Button>}
          >
            The edits made here were kept. If you use the files’ text, they stay as earlier revisions.
          </Notice>
        ) : null}
        {report &&
          (Object.keys(LISTS) as (keyof typeof LISTS)[]).map((list) => (
            <Listed key={list} title={LISTS[list]} omitted={report.omitted?.[list]}>
              {report[list].map(({ file, message }) => (
                <li key={file + message}>
                  <strong dir="auto">{file}</strong> <span className="muted">{message}</span>
                </li>
              ))}
            </Listed>
          ))}
        <Listed title="Retired, because the file is gone" omitted={report?.omitted?.retired_docs}>
          {(report?.retired_docs ?? []).map((path) => (
            <li key={path}>
              <a href={docHref(brain, { domain, path })}>{path}</a>
            </li>
          ))}
        </Listed>
      </div>
      {removing && <RemoveDialog source={source} onClose={() => setRemoving(false)} />}
    </section>
  );
}
