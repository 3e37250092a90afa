import type { ReactNode } from 'react';
import { Select } from '../kit/controls.tsx';
import { useStatus } from '../kit/shared-reads.ts';
import type { InBrain } from './place.ts';

/** Nothing, where there is one brain. */
export function BrainChoice({ brain, onChange }: InBrain & { onChange(brain: string): void }): ReactNode {
  const brains = useStatus().data?.brains ?? [];
  const options = brains.map(({ id, label, isDefault }) => [isDefault ? '' : id, label] as const);
  return brains.length > 1 && <Select label="Brain" value={brain} options={options} onChange={onChange} />;
}
