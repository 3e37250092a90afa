import { type ReactNode, useState } from 'react';
import { api, type Reply, useAction, useRead } from '../kit/api.ts';
import { Dialog } from '../kit/dialog.tsx';
import { Diff, Facts } from '../kit/layout.tsx';
import type { Client } from '../kit/shared-reads.ts';
import { Loaded, Notice } from '../kit/states.tsx';

export type Change = 'connect' | 'disconnect' | 'follow-app';
type Plan = Reply<typeof api.clients.plan.$post>;

const WORDS = {
  connect: { verb: 'Connect', done: 'is connected', effect: 'will be able to use your memory and the other tools' },
  disconnect: { verb: 'Disconnect', done: 'is disconnected', effect: 'will lose these tools, and your memories stay' },
  'follow-app': { verb: 'Switch', done: 'is switched', effect: 'will use the brain that you choose in this app' },
};

const Notes = ({ notes }: Plan): ReactNode => notes.map((note) => <Notice key={note} tone="info" title={note} />);

/** Shows exactly what will change in the client's file, and changes it only when the user agrees. */
export function ChangeDialog({
  client,
  action,
  onClose,
}: {
  client: Client;
  action: Change;
  onClose(): void;
}): ReactNode {
  const [replacePredecessors, setReplace] = useState(true);
  const json = { id: client.id, action, replacePredecessors };
  const apply = useAction(() => api.clients.apply.$post({ json }), { failsInPlace: true });
  const plan = useRead(['plan', json], () => api.clients.plan.$post({ json }), {
    keepLast: true,
    enabled: !apply.data,
  });
  const { verb, done, effect } = WORDS[action];

  if (apply.data) {
    return (
      <Dialog
        title={apply.data.changes.length > 0 ? `${client.name} ${done}` : 'Nothing was changed'}
        onClose={onClose}
      >
        <Notes {...apply.data} />
        {apply.data.changes.map(({ file, backup }) => (
          <Facts key={file} pairs={{ Changed: file, Backup: backup }} />
        ))}
      </Dialog>
    );
  }

  const replaceable = plan.data?.predecessors.filter(({ keptBecause }) => !keptBecause) ?? [];
  return (
    <Dialog
      title={`${verb} ${client.name}`}
      onClose={onClose}
      action={apply}
      confirm={{ label: verb, run: apply.mutate, disabled: !plan.data || plan.isPlaceholderData }}
    >
      <Loaded read={plan}>
        {(planned) => (
          <>
            <p>
              {planned.changes.length > 0
                ? `${client.name} ${effect}. Its settings are backed up first, and only the part below changes.`
                : 'There is nothing to change in its settings.'}
            </p>
            {replaceable.length > 0 && (
              <label className="inline">
                <input
                  type="checkbox"
                  checked={replacePredecessors}
                  onChange={(event) => setReplace(event.target.checked)}
                />
                Replace {replaceable.map((old) => old.package).join(' and ')}, keeping the settings
              </label>
            )}
            {planned.changes.map(({ file, diff }) => (
              <div key={file} className="field">
                <small className="verbatim">{file}</small>
                <Diff label={`Change to ${file}`} text={diff} />
              </div>
            ))}
            <Notes {...planned} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
