import { Bot, CodeXml, type LucideIcon, MessageSquare, SquareTerminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useDismiss } from '../health/problems.tsx';
import { api, useAction } from '../kit/api.ts';
import { Button, CopyButton, Switch } from '../kit/controls.tsx';
import { Ago, Row } from '../kit/layout.tsx';
import type { Client } from '../kit/shared-reads.ts';
import { Badge, Notice } from '../kit/states.tsx';
import { type Change, ChangeDialog } from './change-dialog.tsx';

const ICONS: Record<string, LucideIcon> = {
  'claude-desktop': MessageSquare,
  'claude-code': SquareTerminal,
  cursor: CodeXml,
  vscode: CodeXml,
  windsurf: CodeXml,
};

export const isConnected = ({ configured, extension }: Client): boolean => configured || extension;

export const isPresent = (client: Client): boolean =>
  client.detected || isConnected(client) || client.lastSeen !== undefined;

function Sighting({ client }: { client: Client }): ReactNode {
  if (client.lastSeen) {
    return (
      <>
        Last seen <Ago at={client.lastSeen} />
      </>
    );
  }
  if (!client.sightingsAreKnown) return 'When it was last seen is not known.';
  return isConnected(client) ? `Not seen yet. Quit ${client.name} and open it again.` : 'Never seen';
}

/** For a problem that only an edit by hand can solve. */
function FindFile({ client: { id, file, canShowFile } }: { client: Client }): ReactNode {
  const show = useAction(() => api.clients['show-file'].$post({ json: { id } }));
  if (!canShowFile) return <CopyButton text={() => file}>Copy the path</CopyButton>;
  return <Button onClick={() => show.mutate()}>Show the file</Button>;
}

export function ClientRow({ client }: { client: Client }): ReactNode {
  const [change, setChange] = useState<Change>();
  const { name, configured, extension, problem, predecessors } = client;
  const dismiss = useDismiss();
  const Icon = ICONS[client.id] ?? Bot;
  const isUnread = problem && !problem.repair;
  const setUp = configured
    ? 'Configured'
    : extension
      ? 'Extension installed'
      : isUnread
        ? 'Settings unreadable'
        : 'Not connected';
  return (
    <section aria-label={name}>
      <Row
        icon={
          <span className="tile">
            <Icon />
          </span>
        }
        title={
          <>
            {name} <Badge tone={isConnected(client) ? 'good' : undefined}>{setUp}</Badge>
            {predecessors.length > 0 && <Badge tone="warn">Has an older Frame package</Badge>}
          </>
        }
        detail={<Sighting client={client} />}
      >
        {configured && predecessors.length > 0 && <Button onClick={() => setChange('connect')}>Review…</Button>}
        <Switch
          label={`Connect ${name}`}
          on={isConnected(client)}
          onChange={(on) => setChange(on ? 'connect' : 'disconnect')}
        />
      </Row>
      {problem && (
        <div className="row-extra">
          <Notice
            tone="warn"
            title={problem.message}
            action={
              <>
                {client.needsAttention && (
                  <Button look="quiet" onClick={() => dismiss.mutate(client.id)}>
                    Dismiss
                  </Button>
                )}
                {problem.repair ? (
                  <Button onClick={() => setChange(problem.repair)}>Repair…</Button>
                ) : (
                  <FindFile client={client} />
                )}
              </>
            }
          >
            {problem.fix}
          </Notice>
        </div>
      )}
      {change && <ChangeDialog client={client} action={change} onClose={() => setChange(undefined)} />}
    </section>
  );
}
