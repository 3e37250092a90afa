import { FolderInput } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { api, type Reply } from '../kit/api.ts';
import { ApiError, codeOf } from '../kit/api-error.ts';
import { Button, Checkbox, Form, Segments, TextField } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { count, fileName, plural } from '../kit/format.ts';
import { type Job, ProgressWithCancel, useJob } from '../kit/job.tsx';
import { PathField } from '../kit/path-field.tsx';
import { hrefOf } from '../kit/route.ts';
import { Failure, Notice } from '../kit/states.tsx';
import { OtherDomainHint } from '../memory/domain-hint.tsx';
import { useServerName } from '../memory/place.ts';
import { type Dropped, droppedIn, pathOf } from './dropped.ts';
import './sources.css';

type Totals = Reply<typeof api.sources.add.$post>;

type Chosen = Dropped | { name: string; path: string };
type Order =
  | { chosen: Chosen[]; domain: string; watch: boolean; share: boolean; takeOver?: boolean }
  | { id: string; preferFiles: boolean };

export type SyncJob = Job<Totals, Order>;

/** Adding a source and Sync now are one job, since the app runs one at a time. */
export function useSyncJob(): SyncJob {
  const isCancelled = useRef(false);
  const job = useJob('sync', async (order: Order) => {
    if ('id' in order) return api.sources.sync.$post({ json: order });
    const { chosen, watch, ...options } = order;
    const paths = [];
    isCancelled.current = false;
    const stopIfCancelled = (): void => {
      if (isCancelled.current)
        throw new ApiError({ code: 'job.cancelled', message: 'Cancelled. Nothing was changed.', fix: '' });
    };
    for (const one of chosen) paths.push('file' in one ? await pathOf(one, stopIfCancelled) : one.path);
    return api.sources.add.$post({ json: { ...options, paths, watch: watch && chosen.every(({ path }) => path) } });
  });
  const { running } = job;
  function cancel(): void {
    isCancelled.current = true;
    running?.cancel();
  }
  return { ...job, running: running && { ...running, cancel } };
}

function Outcome({ totals, linked }: { totals: Totals; linked: boolean }): ReactNode {
  const sum = (name: keyof Totals[number]): number => totals.reduce((all, one) => all + one[name], 0);
  const changes = (['added', 'updated', 'moved', 'retired'] as const)
    .filter(sum)
    .map((name) => `${plural(sum(name), 'doc')} ${name}`);
  const exceptions = [
    sum('failed') && `${count(sum('failed'))} could not be read.`,
    sum('skipped') && `${count(sum('skipped'))} skipped.`,
    sum('masked') && `Secrets were masked in ${plural(sum('masked'), 'file')}.`,
  ].filter(Boolean);
  return (
    <Notice
      answers
      tone={sum('failed') || !sum('docs') ? 'warn' : 'good'}
      title={changes.join(', ') || (sum('docs') ? 'Up to date' : 'No docs were added')}
    >
      {exceptions.length > 0 && (
        <>
          {exceptions.join(' ')}{' '}
          {linked ? <a href={hrefOf('sources')}>See which, and why</a> : 'Each is listed below, with its reason.'}
        </>
      )}
    </Notice>
  );
}

function TeamQuestion({
  team,
  chosen,
  onClose,
  onChoose,
}: {
  team: string;
  chosen: Chosen[];
  onClose(): void;
  onChoose(share: boolean): void;
}): ReactNode {
  const [place, setPlace] = useState<'here' | 'team'>('here');
  const what = chosen.length === 1 ? `“${chosen[0]?.name}”` : `these ${chosen.length}`;
  return (
    <Dialog
      title={`Who may see ${what}?`}
      onClose={onClose}
      confirm={{
        label: place === 'team' ? 'Share with the team' : 'Keep on this computer',
        run: () => onChoose(place === 'team'),
      }}
    >
      <Segments
        label="Who may see it"
        value={place}
        options={[
          ['here', 'Only me'],
          ['team', 'My team'],
        ]}
        onChange={setPlace}
      />
      {place === 'team' ? (
        <Notice tone="warn" title={`Everyone on ${team} will be able to read it`}>
          That is the text of every file in it and, if it is watched, of files added later. Keys and tokens are masked
          first, but passwords are not. Private Slack conversations and notes tagged private stay out.
        </Notice>
      ) : (
        <p>It stays on this computer. Your AI apps here will find it, and your colleagues will not.</p>
      )}
    </Dialog>
  );
}

export function AddSource({ job, compact = false }: { job: SyncJob; compact?: boolean }): ReactNode {
  const [path, setPath] = useState('');
  const [domain, setDomain] = useState('');
  const [watch, setWatch] = useState(true);
  const [isOver, setOver] = useState(false);
  const [asking, setAsking] = useState<Chosen[]>();
  const [added, setAdded] = useState<Chosen[]>();
  const team = useServerName('');

  function add(chosen: Chosen[], share: boolean, takeOver = false): void {
    setAsking(undefined);
    setAdded(chosen);
    job.mutate({ chosen, domain, watch, share, takeOver }, { onSuccess: () => setPath('') });
  }
  function offer(chosen: Chosen[]): void {
    if (chosen.length === 0 || job.running) return;
    if (team) setAsking(chosen);
    else add(chosen, false);
  }
  // Anywhere in the window, since a browser would leave the page to show a file that misses the box.
  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    setOver(event.type === 'dragover');
    if (event.type === 'drop') offer(droppedIn(event.dataTransfer));
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, onDrag, { signal: listening.signal });
    return () => listening.abort();
  }, []);

  return (
    <section className="stack" aria-label="Add a source">
      <div className={`drop-zone ${isOver ? 'over' : ''} ${compact ? 'compact' : ''}`}>
        <FolderInput />
        <div>
          <strong>Drop a folder, files or a zip here</strong>
          <small>
            Word, PDF, PowerPoint, Excel, Markdown and more, or an export of Notion, Slack, ChatGPT or Claude
          </small>
        </div>
      </div>
      <Form onSubmit={() => offer([{ name: fileName(path.trim().replace(/[/\\"']+$/, '')), path }])}>
        <div className="inline add-path">
          <div className="grow">
            <PathField
              label="Or name a folder or file"
              placeholder="~/Documents/Handbook"
              kinds={['folder', 'file']}
              required
              value={path}
              onChange={setPath}
            />
          </div>
          <Button type="submit" look={compact ? undefined : 'primary'} busy={job.running !== undefined}>
            Add
          </Button>
        </div>
        <Checkbox checked={watch} onChange={setWatch}>
          Keep it up to date as the files change. They are only read, never changed.
        </Checkbox>
        {!compact && (
          <details>
            <summary>Options</summary>
            <TextField label="Into domain" placeholder="The default one" value={domain} onChange={setDomain} />
          </details>
        )}
        <OtherDomainHint domain={domain} />
      </Form>
      {job.running && <ProgressWithCancel {...job.running} />}
      <Failure error={job.error} />
      {added && codeOf(job.error) === 'import.team-has-it' && (
        <div>
          <Button onClick={() => add(added, true, true)}>Take over</Button>
        </div>
      )}
      {job.data && <Outcome totals={job.data} linked={compact} />}
      {asking && team && (
        <TeamQuestion
          team={team}
          chosen={asking}
          onClose={() => setAsking(undefined)}
          onChoose={(share) => add(asking, share)}
        />
      )}
    </section>
  );
}
