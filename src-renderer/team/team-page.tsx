import { Building2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { BrainRow } from '../home/brain-row.tsx';
import { api, useRead } from '../kit/api.ts';
import { Button, Select } from '../kit/controls.tsx';
import { PageLayout } from '../kit/layout.tsx';
import { useParameter } from '../kit/route.ts';
import { type Brain, useStatus } from '../kit/shared-reads.ts';
import { Empty, Loaded } from '../kit/states.tsx';
import { JoinDialog, LeaveDialog } from '../settings/team.tsx';
import { Apps, Links } from './apps-and-links.tsx';
import type { Team } from './changes.tsx';
import { Domains } from './domains.tsx';
import { Erasures } from './erasures.tsx';
import { Keys } from './keys.tsx';
import { Members } from './members.tsx';

const REREAD_MS = 30_000;

function Sections({ team }: { team: Team }): ReactNode {
  const administered = team.admin && { ...team, admin: team.admin };
  return (
    <>
      {administered && <Members team={administered} />}
      {administered && <Keys team={administered} />}
      {administered && <Domains team={administered} />}
      <Apps team={team} />
      <Links team={team} />
      {administered && <Erasures team={administered} />}
      {!administered && <p className="muted">Members, keys and restricted domains are managed by the team’s admins.</p>}
    </>
  );
}

function Overview({ brain: { id: brain } }: { brain: Brain }): ReactNode {
  const overview = useRead(['team', brain], () => api.team.overview.$post({ json: { brain } }), { every: REREAD_MS });
  return <Loaded read={overview}>{(data) => <Sections team={{ ...data, brain }} />}</Loaded>;
}

export function TeamPage(): ReactNode {
  const status = useStatus();
  const [chosen, choose] = useParameter('brain');
  const [joining, setJoining] = useState(false);
  const [leaving, setLeaving] = useState(false);
  const teams = status.data?.brains.filter(({ access, inferred }) => access && !inferred) ?? [];
  const brain = teams.find(({ id }) => id === chosen) ?? teams[0];
  const isAdmitted = brain?.access?.state === 'signed-in';
  const chooser = brain && teams.length > 1 && (
    <Select label="Team" value={brain.id} options={teams.map(({ id, label }) => [id, label])} onChange={choose} />
  );
  const join = (
    <Button look="primary" onClick={() => setJoining(true)}>
      Join a team…
    </Button>
  );
  return (
    <PageLayout title="Team" lead="Who and what can reach your team’s brain." actions={chooser}>
      <Loaded read={status}>
        {() =>
          brain ? (
            <>
              <div className="card">
                <BrainRow brain={brain} />
              </div>
              {isAdmitted && brain.access?.reachable !== false && <Overview key={brain.id} brain={brain} />}
              {!isAdmitted && brain === status.data?.brains[0] && (
                <div className="inline">
                  <Button onClick={() => setJoining(true)}>Use a new invitation…</Button>
                  <Button onClick={() => setLeaving(true)}>Leave the team…</Button>
                </div>
              )}
            </>
          ) : (
            <Empty icon={Building2} title="You are not in a team" action={join}>
              A team shares one brain. Paste the invitation that its admin gave you.
            </Empty>
          )
        }
      </Loaded>
      {joining && <JoinDialog onClose={() => setJoining(false)} />}
      {leaving && <LeaveDialog onClose={() => setLeaving(false)} />}
    </PageLayout>
  );
}
