import { Activity } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { api, useRead } from '../kit/api.ts';
import { SearchBox, Switch } from '../kit/controls.tsx';
import { count, duration, givenBy, moment, plural } from '../kit/format.ts';
import { useSettled } from '../kit/hooks.ts';
import { Ago, Section } from '../kit/layout.tsx';
import { ShowMore, usePages } from '../kit/more.tsx';
import { hrefOf } from '../kit/route.ts';
import { type Call, LIVE_MS, useCalls } from '../kit/shared-reads.ts';
import { Badge, Empty, Loaded } from '../kit/states.tsx';

const TYPING_PAUSE_MS = 150;

const failed = ({ outcome }: Call): boolean => outcome !== 'ok';

export function CallsChart(): ReactNode {
  const chart = useRead(['call-chart'], () => api.diagnostics['call-chart'].$get(), { every: LIVE_MS * 2 }).data;
  if (!chart) return null;
  const { start, buckets } = chart;
  const sumOf = (kind: 'calls' | 'errors'): number => buckets.reduce((sum, bucket) => sum + bucket[kind], 0);
  const tallest = Math.max(4, ...buckets.map((bucket) => bucket.calls));
  const summary = `${plural(sumOf('calls'), 'call')}, ${plural(sumOf('errors'), 'error')}`;
  return (
    <Section title="Recent calls" actions={<small>{summary}</small>}>
      <div className="card-form chart">
        <svg
          viewBox={`0 0 ${buckets.length} ${tallest}`}
          preserveAspectRatio="none"
          role="img"
          aria-label={`Chart: ${summary}`}
        >
          {buckets.map(({ at, calls: total, errors }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a bar is its place in the chart.
            <g key={index}>
              <title>{`${moment(new Date(at).toISOString())}: ${plural(total, 'call')}, ${plural(errors, 'error')}`}</title>
              <rect className="calls" x={index + 0.15} width={0.7} y={tallest - total} height={total - errors} />
              <rect className="errors" x={index + 0.15} width={0.7} y={tallest - errors} height={errors} />
            </g>
          ))}
        </svg>
        <div className="inline muted small">
          <span className="grow">{start}</span> Now
        </div>
      </div>
    </Section>
  );
}

function CallRow({ call }: { call: Call }): ReactNode {
  return (
    <tr>
      <td>
        <code>{call.tool}</code>
      </td>
      <td className="one-line client-name" title={call.client}>
        {call.client}
      </td>
      <td>
        {failed(call) ? (
          <Badge tone="bad">{call.outcome}</Badge>
        ) : givenBy(call) ? (
          <a href={hrefOf('memory', { tab: 'recalled', call: String(call.seq) })}>{givenBy(call)}</a>
        ) : (
          'OK'
        )}
      </td>
      <td className="number">{duration(call.ms)}</td>
      <td className="number">{count(call.tokens)}</td>
      <td className="number muted">
        <Ago at={call.at} />
      </td>
    </tr>
  );
}

export function Calls(): ReactNode {
  const [text, setText] = useState('');
  const [errorsOnly, setErrorsOnly] = useState(false);
  const search = { text: useSettled(text.trim(), TYPING_PAUSE_MS), failed: errorsOnly };
  const pages = usePages(['call-search', search], (cursor) =>
    api.diagnostics['call-search'].$post({ json: { ...search, cursor } }),
  );
  const { refetch } = pages;
  const latest = useCalls().data?.[0]?.seq;
  useEffect(() => {
    if (latest) void refetch({ cancelRefetch: false });
  }, [latest, refetch]);
  const calls = pages.data?.pages.flatMap((page) => page.calls) ?? [];
  const total = pages.data?.pages[0]?.total ?? 0;
  return (
    <div className="stack">
      <div className="inline">
        <SearchBox label="Filter by tool, client or error" value={text} onChange={setText} />
        <Switch label="Errors only" showLabel on={errorsOnly} onChange={setErrorsOnly} />
        {total > 0 && (
          <small>
            {calls.length < total && `${count(calls.length)} of `}
            {plural(total, 'call')}
          </small>
        )}
      </div>
      <Loaded read={pages}>
        {() => (
          <div className="card scroller">
            {calls.length > 0 ? (
              <table className="call-table">
                <thead>
                  <tr>
                    <th>Tool</th>
                    <th>Client</th>
                    <th>Result</th>
                    <th className="number">Took</th>
                    <th className="number">Tokens</th>
                    <th className="number">When</th>
                  </tr>
                </thead>
                <tbody>
                  {calls.map((call) => (
                    <CallRow key={call.seq} call={call} />
                  ))}
                </tbody>
              </table>
            ) : (
              <Empty icon={Activity} title={search.text || errorsOnly ? 'No call matches' : 'No calls yet'}>
                Calls appear here as your AI apps make them. What you wrote in them is never kept in this list.
              </Empty>
            )}
          </div>
        )}
      </Loaded>
      <ShowMore pages={pages} />
    </div>
  );
}
