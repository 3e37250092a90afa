import { type ReactNode, useState } from 'react';
import { ChangeDialog } from '../clients/change-dialog.tsx';
import { Button } from '../kit/controls.tsx';
import { useClients, useStatus } from '../kit/shared-reads.ts';
import { Notice } from '../kit/states.tsx';

/** The clients that name a server themselves, and so stay with it whatever is chosen in this app. */
export function OwnServerNotices(): ReactNode {
  const [changing, setChanging] = useState<string>();
  const client = useClients().data?.known.find(({ id }) => id === changing);
  const brains = useStatus().data?.brains ?? [];
  return (
    <>
      {brains.flatMap(({ id, label, namedBy }) =>
        namedBy.map(({ name, entryOf }) => (
          <Notice
            key={id + name}
            tone="warn"
            title={`${name} keeps using the team’s brain on ${label}`}
            action={entryOf && <Button onClick={() => setChanging(entryOf)}>{`Switch ${name}…`}</Button>}
          >
            {entryOf
              ? 'What it remembers is not private, because its own settings name that server.'
              : 'What it remembers is not private until it is restarted, with no server address in its own settings.'}
          </Notice>
        )),
      )}
      {client && <ChangeDialog client={client} action="follow-app" onClose={() => setChanging(undefined)} />}
    </>
  );
}
