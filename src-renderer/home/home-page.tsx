import { Activity, ArrowLeft, ScanSearch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isConnected } from '../clients/client-row.tsx';
import { Problems, useIsTroubled } from '../health/problems.tsx';
import { Button } from '../kit/controls.tsx';
import { count, memoryCount } from '../kit/format.ts';
import { Ago, PageLayout, Row, Section } from '../kit/layout.tsx';
import { go, hrefOf, useRoute } from '../kit/route.ts';
import {
  type Health,
  LIVE_MS,
  type Status,
  useBrainChanges,
  useCalls,
  useClients,
  useHealth,
  useStatus,
  useWindowInfo,
} from '../kit/shared-reads.ts';
import { Badge, Empty, Failure, Loaded } from '../kit/states.tsx';
import { BrainChoice } from '../memory/brain-choice.tsx';
import type { InBrain } from '../memory/place.ts';
import { activityWords } from './activity-words.ts';
import { Ask } from './ask.tsx';
import { BrainRow } from './brain-row.tsx';
import { AllCommitments } from './commitments.tsx';
import { FirstRun } from './first-run.tsx';
import { Review } from './review.tsx';
import { Today, useBriefing } from './today.tsx';
import './home.css';

const SEMANTIC = {
  ready: <Badge tone="good">Ready</Badge>,
  loading: <Badge tone="info">Getting ready</Badge>,
  off: <Badge>Off</Badge>,
  unavailable: <Badge tone="warn">Unavailable</Badge>,
};

function SearchByMeaning({ semantic, semantic_detail, pending_embeddings: pending }: Health): ReactNode {
  const [mostPending, setMostPending] = useState(pending);
  if (pending > mostPending) setMostPending(pending);
  const backlog = pending > 0 && semantic !== 'off' && `Indexing: ${count(pending)} to go.`;
  const meanwhile =
    semantic === 'ready' ? 'Memories are found even when worded differently.' : 'Search by words still works.';
  return (
    <Row
      icon={
        <span className="tile">
          <ScanSearch />
        </span>
      }
      title={<>Search by meaning {SEMANTIC[semantic]}</>}
      detail={[semantic_detail, backlog, meanwhile].filter(Boolean).join(' ')}
    >
      {backlog && semantic !== 'unavailable' && (
        <progress aria-label="Indexing" value={semantic === 'ready' ? 1 - pending / mostPending : undefined} />
      )}
    </Row>
  );
}

function Figure({ href, value, children }: { href: string; value: number | undefined; children: string }): ReactNode {
  return (
    <a className="card-form" href={href}>
      <strong>{value === undefined ? '–' : count(value)}</strong>
      <span className="muted">{children}</span>
    </a>
  );
}

function RecentActivity(): ReactNode {
  return (
    <Section title="Recent activity" actions={<a href={hrefOf('diagnostics', { tab: 'calls' })}>All calls</a>}>
      <Loaded read={useCalls()}>
        {(calls) => (
          <div className="card">
            {calls.slice(0, 5).map(({ seq, tool, client, inWindow, at, outcome, memories }) => (
              <div key={seq} className="row">
                <span className="grow one-line" title={tool}>
                  {inWindow ? 'You' : client} <span className="muted">{activityWords(tool)}</span>
                </span>
                {outcome !== 'ok' && <Badge tone="bad">Failed</Badge>}
                {memories.length > 0 && (
                  <a href={hrefOf('memory', { tab: 'recalled', call: String(seq) })}>{memoryCount(memories.length)}</a>
                )}
                <small>
                  <Ago at={at} />
                </small>
              </div>
            ))}
            {calls.length === 0 && (
              <Empty icon={Activity} title="Nothing yet">
                Ask Claude to remember something, and it shows up here.
              </Empty>
            )}
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function Overview({ status, brain }: InBrain & { status: Status }): ReactNode {
  const usual = status.brains[0];
  const { data, error, refetch } = useHealth('', usual?.access ? undefined : LIVE_MS);
  const briefing = useBriefing(brain);
  const health = error ? undefined : data;
  const clients = useClients().data?.known.filter(isConnected).length;
  const docs = health?.domains.reduce((sum, { doc_count }) => sum + doc_count, 0);
  const isAmongProblems = useIsTroubled('Brain') || usual?.access;
  const hasCalls = !useIsTroubled('Call log');
  return (
    <>
      <Problems problems={status.problems} />
      {usual && !isAmongProblems && <Failure error={error} retry={() => refetch()} />}
      {(brain || (health && !isAmongProblems)) && <Failure error={briefing.error} retry={() => briefing.refetch()} />}
      {briefing.data && !briefing.error && (
        <>
          <Ask brain={brain} />
          <Today brain={brain} {...briefing.data} />
        </>
      )}
      <div className="figures">
        <Figure href={hrefOf('memory')} value={health?.memory_count}>
          {health?.memory_count === 1 ? 'Memory' : 'Memories'}
        </Figure>
        <Figure href={hrefOf('memory', { tab: 'docs' })} value={docs}>
          {health?.domains_omitted
            ? `Docs in the ${count(health.domains.length)} largest domains`
            : docs === 1
              ? 'Doc'
              : 'Docs'}
        </Figure>
        <Figure href={hrefOf('clients')} value={clients}>
          {clients === 1 ? 'Client connected' : 'Clients connected'}
        </Figure>
      </div>
      {usual && (
        <Section
          title="Where your brain lives"
          actions={<a href={hrefOf('settings')}>{usual.access ? 'Change' : 'Join a team'}</a>}
        >
          <div className="card">
            {status.brains
              .filter((brain) => brain.isDefault || brain.clients.length > 0)
              .map((brain) => (
                <BrainRow key={brain.id} brain={brain} />
              ))}
            {health && <SearchByMeaning {...health} />}
          </div>
        </Section>
      )}
      {hasCalls && <RecentActivity />}
    </>
  );
}

const VIEWS = {
  due: { title: 'Deadlines', lead: 'All that is still open, soonest first.' },
  review: { title: 'Review', lead: 'These may conflict or repeat. A note that you do not keep stays as history.' },
};

function View({ view, brain }: InBrain & { view: keyof typeof VIEWS }): ReactNode {
  const briefing = useBriefing(brain);
  return (
    <PageLayout
      {...VIEWS[view]}
      actions={
        <Button icon={ArrowLeft} onClick={() => go('home', { brain })}>
          Home
        </Button>
      }
    >
      {view === 'review' ? (
        <Review brain={brain} />
      ) : (
        <Loaded read={briefing}>{({ today }) => <AllCommitments brain={brain} today={today} />}</Loaded>
      )}
    </PageLayout>
  );
}

export function HomePage(): ReactNode {
  const status = useStatus();
  const info = useWindowInfo();
  const { view = '', brain = '' } = useRoute().params;
  useBrainChanges();
  if (Object.hasOwn(VIEWS, view)) return <View key={brain} view={view as keyof typeof VIEWS} brain={brain} />;
  if (info.data?.setUp === false) {
    return (
      <PageLayout
        title="Welcome to Frame Companion"
        lead="Give your AI apps a memory that lasts. Four steps, and no account needed."
      >
        <Loaded read={status}>
          {(current) => (
            <>
              <Problems problems={current.problems.filter(({ remedy }) => remedy.kind !== 'sign-in')} />
              <FirstRun brain={current.brains[0]} />
            </>
          )}
        </Loaded>
      </PageLayout>
    );
  }
  return (
    <Loaded read={info}>
      {() => (
        <PageLayout
          title="Home"
          lead="What is due, and what changed."
          actions={<BrainChoice brain={brain} onChange={(next) => go('home', { brain: next })} />}
        >
          <Loaded read={status}>{(current) => <Overview key={current.state} status={current} brain={brain} />}</Loaded>
        </PageLayout>
      )}
    </Loaded>
  );
}
