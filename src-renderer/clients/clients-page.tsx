import { Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, useRead } from '../kit/api.ts';
import { CopyButton } from '../kit/controls.tsx';
import { Ago, Code, PageLayout, Row, Section } from '../kit/layout.tsx';
import { useClients } from '../kit/shared-reads.ts';
import { Empty, Loaded } from '../kit/states.tsx';
import { ClientRow, isPresent } from './client-row.tsx';

function Snippet(): ReactNode {
  const snippet = useRead(['snippet'], () => api.clients.snippet.$get());
  return (
    <Loaded read={snippet}>
      {({ text }) => (
        <div className="stack padded">
          <div className="inline">
            <p className="grow muted">Any app that speaks MCP can use these tools. Paste our settings into its own.</p>
            <CopyButton text={() => text}>Copy settings</CopyButton>
          </div>
          <details>
            <summary>Show the settings</summary>
            <Code label="Settings for another client">{text}</Code>
          </details>
        </div>
      )}
    </Loaded>
  );
}

export function ClientsPage(): ReactNode {
  return (
    <PageLayout title="Clients" lead="The AI apps that may use your memory, brand and team.">
      <Loaded read={useClients()}>
        {({ known, others }) => {
          const absent = known.filter((client) => !isPresent(client));
          return (
            <>
              <Section title="On this computer">
                <div className="card">
                  {known.filter(isPresent).map((client) => (
                    <ClientRow key={client.id} client={client} />
                  ))}
                  {absent.length === known.length && (
                    <Empty icon={Plug} title="No AI app was found">
                      Install Claude Desktop or another one, and open it once. It will appear here by itself.
                    </Empty>
                  )}
                </div>
                {absent.length > 0 && <small>Not found: {absent.map(({ name }) => name).join(', ')}.</small>}
              </Section>
              <Section title="Other clients">
                <div className="card">
                  {others.map(({ client, at }) => (
                    <Row
                      key={client}
                      title={
                        <span className="one-line" title={client}>
                          {client}
                        </span>
                      }
                      detail={
                        <>
                          Last seen <Ago at={at} />
                        </>
                      }
                    />
                  ))}
                  <Snippet />
                </div>
              </Section>
            </>
          );
        }}
      </Loaded>
    </PageLayout>
  );
}
