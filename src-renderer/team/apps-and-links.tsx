import type { ReactNode } from 'react';
import { CopyButton } from '../kit/controls.tsx';
import { ago, moment } from '../kit/format.ts';
import { Row, Section } from '../kit/layout.tsx';
import { Notice } from '../kit/states.tsx';
import { AskFirst, personOf, type Team } from './changes.tsx';

/** What the server lacks for Claude on the web, if anything. */
function obstacleOf({ public_url, sign_in }: Team): string | undefined {
  if (!public_url?.startsWith('https:')) return 'It needs a public https address, set as `FRAME_PUBLIC_URL`.';
  if (sign_in && !sign_in.on_the_web) return 'Until it has `GOOGLE_WEB_CLIENT_ID`, connecting takes a key.';
  return undefined;
}

export function Apps({ team }: { team: Team }): ReactNode {
  const endpoint = `${team.base}/mcp/${team.company}`;
  const obstacle = obstacleOf(team);
  return (
    <Section title={team.admin ? 'Connected apps' : 'Your connected apps'}>
      <div className="card">
        <Row
          title="Claude on the web and phones"
          detail={`In Claude’s settings, add ${endpoint} as a custom connector.`}
        >
          <CopyButton text={() => endpoint}>Copy address</CopyButton>
        </Row>
        {team.apps.map(({ id, name, returns_to, account, used_at }) => (
          <Row key={id} title={name} detail={`${personOf(account)} · ${returns_to} · active ${ago(used_at)}`}>
            <AskFirst
              team={team}
              verb="Disconnect"
              what={`${name} from ${personOf(account)}`}
              change={{ change: 'disconnect-app', id }}
            >
              It loses access at once. It can be connected again.
            </AskFirst>
          </Row>
        ))}
      </div>
      {obstacle && (
        <Notice tone="info" title="The server is not fully set up for Claude on the web">
          {obstacle}
        </Notice>
      )}
    </Section>
  );
}

export function Links({ team }: { team: Team }): ReactNode {
  return (
    <Section title={team.admin ? 'PDF links' : 'Your PDF links'}>
      <div className="card">
        {team.links.length === 0 && (
          <Row title="No live links" detail="A shared PDF is listed here for its seven days." />
        )}
        {team.links.map(({ id, name, created_by, expires_at }) => (
          <Row key={id} title={name} detail={`Shared by ${personOf(created_by)} · until ${moment(expires_at)}`}>
            <AskFirst team={team} verb="Withdraw" what={name} change={{ change: 'withdraw-link', id }}>
              The link stops working, and the PDF is deleted from the server. Copies that were downloaded stay.
            </AskFirst>
          </Row>
        ))}
      </div>
    </Section>
  );
}
