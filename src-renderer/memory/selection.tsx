import { type ReactNode, useState } from 'react';
import { api, useAction, useRead } from '../kit/api.ts';
import { Button } from '../kit/controls.tsx';
import { count } from '../kit/format.ts';
import { IN_BRAIN, useStatus } from '../kit/shared-reads.ts';
import { CopyDialog } from './copy-dialog.tsx';
import type { Filter } from './filters.tsx';
import { ForgetDialog } from './forget-dialogs.tsx';
import type { InBrain } from './place.ts';

type List = InBrain & {
  key: string;
  filter: Filter;
  shown: string[];
  /** True if "all" means more than is shown. Of a search it never does, since its later hits fit less and less. */
  continues: boolean;
};

export type Selection = {
  ids: Set<string>;
  selecting: boolean;
  select(ids: Iterable<string>): void;
  selectAll(): void;
};

/** A selection belongs to the list that it was made in, and loses whatever leaves that list. */
export function useSelection({ brain, key, filter, shown, continues }: List): Selection {
  const [made, setMade] = useState({ key, ids: [] as string[] });
  const chosen = made.key === key ? made.ids : [];
  const select = (ids: Iterable<string>): void => setMade({ key, ids: [...ids] });
  const readIds = () => api.memory.ids.$post({ json: { brain, filter } });
  const selectMatching = useAction(readIds);
  const inSight = new Set(shown);
  const goesOutOfSight = continues && chosen.some((id) => !inSight.has(id));
  const matching = useRead([IN_BRAIN, 'ids', key], readIds, { enabled: goesOutOfSight, large: true });
  const listed = goesOutOfSight ? new Set(matching.data ?? chosen) : inSight;
  return {
    ids: new Set(chosen.filter((id) => listed.has(id))),
    selecting: selectMatching.isPending,
    select,
    selectAll: () => (continues ? selectMatching.mutate(undefined, { onSuccess: select }) : select(shown)),
  };
}

type BarProps = InBrain & { selection: Selection; total: number; summary: string; outdated: boolean };

export function SelectionBar({ brain, selection, total, summary, outdated }: BarProps): ReactNode {
  const { ids, selecting, select, selectAll } = selection;
  // What a dialog asked about must not change under it.
  const [dialog, setDialog] = useState<{ kind: 'forget' | 'copy'; ids: string[] }>();
  const usual = useStatus().data?.brains[0];
  const team = brain === 'local' && usual?.access ? usual : undefined;
  const onClose = (): void => setDialog(undefined);
  return (
    <div className="inline list-bar">
      <label className="inline grow">
        <input
          type="checkbox"
          aria-label="Select all"
          disabled={total === 0 || outdated}
          checked={selecting || ids.size > 0}
          ref={(box) => void (box && Object.assign(box, { indeterminate: ids.size > 0 && ids.size < total }))}
          onChange={() => (ids.size > 0 ? select([]) : selectAll())}
        />
        <span className="muted" role="status">
          {selecting ? 'Selecting…' : ids.size > 0 ? `${count(ids.size)} of ${summary} selected` : summary}
        </span>
      </label>
      {team && (
        <Button disabled={ids.size === 0} onClick={() => setDialog({ kind: 'copy', ids: [...ids] })}>
          Copy to team…
        </Button>
      )}
      {ids.size > 0 && <Button onClick={() => setDialog({ kind: 'forget', ids: [...ids] })}>Forget selected…</Button>}
      {dialog?.kind === 'forget' && <ForgetDialog brain={brain} ids={dialog.ids} onClose={onClose} />}
      {dialog?.kind === 'copy' && team && (
        <CopyDialog brain={brain} ids={dialog.ids} team={team} onClose={onClose} onDone={() => select([])} />
      )}
    </div>
  );
}
