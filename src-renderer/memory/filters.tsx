import { type ReactNode, useState } from 'react';
import { Button, Select } from '../kit/controls.tsx';
import { useHealth } from '../kit/shared-reads.ts';
import { ClearDialog } from './clear-dialog.tsx';
import { type Bounds, boundsOf, type Period } from './period.ts';
import type { InBrain } from './place.ts';
import { TIER_NAMES } from './tiers.ts';

export type Filter = { domain: string; tier?: number; client?: string } & Bounds;

export const NO_FILTER: Filter = { domain: '*' };

const CLOCKS = [
  ['stored', 'When stored'],
  ['happened', 'When it happened'],
] as const;

const PERIODS = [
  ['', 'Any time'],
  ['1h', 'Last hour'],
  ['24h', 'Last 24 hours'],
  ['1', 'Today'],
  ['7', 'Last 7 days'],
  ['30', 'Last 30 days'],
  ['between', 'Between…'],
] as const;

/** A note's own date seldom has an hour. */
const fits = ({ clock, length }: Period): boolean => clock === 'stored' || !length.endsWith('h');

/** While a year is being typed, the field holds the years 2, 20 and 202. */
const EARLIEST_DAY = '1900-01-01';

function DayField({ label, onChange }: { label: string; onChange(day: string | undefined): void }): ReactNode {
  return (
    <input
      type="date"
      aria-label={label}
      min={EARLIEST_DAY}
      max="9998-12-31"
      onChange={({ target: { value, validity } }) => onChange(value && validity.valid ? value : undefined)}
    />
  );
}

type Props = InBrain & { filter: Filter; names: Record<string, string>; onChange(filter: Filter): void };

export function Filters({ brain, filter, names, onChange }: Props): ReactNode {
  const [period, setPeriod] = useState<Period>({ clock: 'stored', length: '' });
  const [clearing, setClearing] = useState(false);
  const domains = useHealth(brain).data?.domains.map(({ domain }) => domain) ?? [];
  const clients = [...new Set([...Object.keys(names), ...(filter.client ? [filter.client] : [])])];
  const change = (part: Partial<Filter>): void => onChange({ ...filter, ...part });

  function choosePeriod(part: Partial<Period>): void {
    const next = { ...period, ...part };
    if (!fits(next)) next.length = '1';
    setPeriod(next);
    onChange({ domain: filter.domain, tier: filter.tier, client: filter.client, ...boundsOf(next) });
  }

  return (
    <>
      <Select
        label="Domain"
        value={filter.domain}
        options={[...new Set(['*', ...domains, filter.domain])].map((domain) => [
          domain,
          domain === '*' ? 'All domains' : domain,
        ])}
        onChange={(domain) => change({ domain })}
      />
      <Select
        label="Tier"
        value={String(filter.tier ?? '')}
        options={[['', 'All tiers'], ...TIER_NAMES.map((name, tier) => [String(tier), name] as const)]}
        onChange={(tier) => change({ tier: tier ? Number(tier) : undefined })}
      />
      <Select
        label="Client"
        value={filter.client ?? ''}
        options={[['', 'All clients'], ...clients.map((client) => [client, names[client] ?? client] as const)]}
        onChange={(client) => change({ client: client || undefined })}
      />
      {filter.client && <Button onClick={() => setClearing(true)}>Clear up after it…</Button>}
      {clearing && filter.client && (
        <ClearDialog
          brain={brain}
          client={filter.client}
          name={names[filter.client] ?? filter.client}
          onClose={() => setClearing(false)}
        />
      )}
      <Select<string>
        label="Date"
        value={period.length}
        options={PERIODS.filter(([length]) => fits({ ...period, length }))}
        onChange={(length) => choosePeriod({ length, from: undefined, to: undefined })}
      />
      {period.length && (
        <Select label="Goes by" value={period.clock} options={CLOCKS} onChange={(clock) => choosePeriod({ clock })} />
      )}
      {period.length === 'between' && (
        <div className="inline">
          <DayField label="From" onChange={(from) => choosePeriod({ from })} />
          and
          <DayField label="To" onChange={(to) => choosePeriod({ to })} />
        </div>
      )}
    </>
  );
}
