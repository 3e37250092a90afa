import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Problems, UnlessTroubled, useIsTroubled } from '../health/problems.tsx';
import { api, bodyOf, useRead } from '../kit/api.ts';
import { Button, CopyButton, Segments } from '../kit/controls.tsx';
import { moment } from '../kit/format.ts';
import { PageLayout, Row, Section } from '../kit/layout.tsx';
import { go, useRoute } from '../kit/route.ts';
import { useStatus } from '../kit/shared-reads.ts';
import { Loaded, ToneIcon, withCommands } from '../kit/states.tsx';
import { Calls, CallsChart } from './calls.tsx';
import { SetAside } from './set-aside.tsx';
import { Tools } from './tools.tsx';
import './diagnostics.css';

const TABS = [
  ['health', 'Health'],
  ['tools', 'Tools'],
  ['calls', 'Calls'],
] as const;

const CHECK_ICONS = {
  ok: <ToneIcon tone="good" label="Fine" />,
  warn: <ToneIcon tone="warn" label="Warning" />,
  fail: <ToneIcon tone="bad" label="Failed" />,
};
const WORST_FIRST = ['fail', 'warn', 'ok'];

/** A check is worded for a terminal too, where a time is in UTC. */
const withLocalTimes = (text: string): string => text.replace(/\d{4}-\d\d-\d\dT\d\d:[\d:.]+Z/g, moment);

function Health(): ReactNode {
  const problems = useStatus().data?.problems ?? [];
  const checks = useRead(['checks', problems.map(({ id }) => id)], () => api.diagnostics.checks.$get(), {
    keepLast: true,
  });
  const hasCalls = !useIsTroubled('Call log');
  const again = (
    <Button look="quiet" icon={RefreshCw} busy={checks.isFetching} onClick={() => checks.refetch()}>
      Check again
    </Button>
  );
  return (
    <>
      <Problems problems={problems} />
      {hasCalls && <CallsChart />}
      <Section title="Checks" actions={again}>
        <Loaded read={checks}>
          {(list) => (
            <div className="card">
              {list
                .filter(({ name }) => !problems.some(({ part }) => part === name))
                .toSorted((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status))
                .map(({ name, status, detail, fix }) => (
                  <Row
                    key={name + detail}
                    icon={CHECK_ICONS[status]}
                    title={name}
                    detail={
                      <>
                        <p>{withLocalTimes(detail)}</p>
                        {fix && <strong>{withCommands(fix)}</strong>}
                      </>
                    }
                  />
                ))}
            </div>
          )}
        </Loaded>
      </Section>
      <SetAside />
    </>
  );
}

export function DiagnosticsPage(): ReactNode {
  const { tab = 'health' } = useRoute().params;
  const report = async (): Promise<string> => (await bodyOf(api.diagnostics.report.$get())).text;
  return (
    <PageLayout
      title="Diagnostics"
      lead="What works, and what your AI apps have been doing."
      actions={<CopyButton text={report}>Copy diagnostics</CopyButton>}
    >
      <Segments<string>
        look="tabs"
        label="View"
        value={tab}
        options={TABS}
        onChange={(next) => go('diagnostics', { tab: next })}
      />
      {tab === 'tools' ? (
        <Tools />
      ) : tab === 'calls' ? (
        <UnlessTroubled part="Call log">
          <Calls />
        </UnlessTroubled>
      ) : (
        <Health />
      )}
    </PageLayout>
  );
}
