import type { ReactNode } from 'react';
import { type Action, api, useAction } from '../kit/api.ts';
import { TextField } from '../kit/controls.tsx';
import { day } from '../kit/format.ts';
import { Badge } from '../kit/states.tsx';

export type Deadline = { due: string; owner: string };

export const useTick = (brain: string, done?: () => void): Action<object, { id: string; done: boolean }> =>
  useAction((tick) => api.today.tick.$post({ json: { brain, ...tick } }), { done });

export function DeadlineBadge({
  due,
  owner,
  done_at,
  superseded,
}: Partial<Deadline> & { done_at?: string; superseded?: true }): ReactNode {
  if (!due || superseded) return null;
  if (done_at) return <Badge tone="good">Done</Badge>;
  return <Badge tone="warn">{[`Due ${day(due)}`, owner].filter(Boolean).join(' · ')}</Badge>;
}

export function DeadlineFields({ value, onChange }: { value: Deadline; onChange(value: Deadline): void }): ReactNode {
  return (
    <div className="field-pair">
      <TextField
        label="Due"
        type="date"
        max="9998-12-31"
        value={value.due}
        onChange={(due) => onChange({ ...value, due })}
      />
      <TextField
        label="Owner"
        placeholder="Who owes it"
        value={value.owner}
        onChange={(owner) => onChange({ ...value, owner })}
      />
    </div>
  );
}
