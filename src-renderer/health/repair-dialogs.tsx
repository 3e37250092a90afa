import { type ReactNode, useState } from 'react';
import { api, bodyOf, type Reply, type Sent, useAction, useRead } from '../kit/api.ts';
import { CopyButton, Segments } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { count, memoryCount, moment, plural } from '../kit/format.ts';
import { Facts } from '../kit/layout.tsx';
import { Loaded, Notice } from '../kit/states.tsx';
import { toast } from '../kit/toasts.tsx';
import './health.css';

type Props = { onClose(): void };
type Way = 'restore' | 'anew';
type Comparison = Reply<typeof api.repair.brain.$get>;

const WAYS = [
  ['restore', 'Go back to the backup'],
  ['anew', 'Start anew'],
] as const;

const SETTING_WORDS: Record<string, string> = {
  BRAIN_URL: 'Team server',
  BRAIN_DEFAULT_DOMAIN: 'Default domain',
  FRAME_BRAND_DIR: 'Brand folder',
  FRAME_PERSONAS_DIR: 'Personas folder',
  FRAME_EMBEDDINGS: 'Model',
  FRAME_SURFACES: 'Groups of tools',
  FRAME_TOKEN_STORE: 'Secrets kept in',
};

type ChoiceProps<Outlook> = Props & {
  title: string;
  route: { $get(): Sent<Outlook>; $post(request: { json: { way: Way } }): Sent<object> };
  /** What a restore would do. Nothing, if there is no sound backup. */
  restoring(outlook: Outlook): ReactNode;
  startingAnew: ReactNode;
};

function RestoreOrStartAnew<Outlook>({
  title,
  route,
  restoring,
  startingAnew,
  onClose,
}: ChoiceProps<Outlook>): ReactNode {
  const [chosen, setChosen] = useState<Way>('restore');
  const outlook = useRead(['repair', title], () => route.$get(), { large: true });
  const restore = outlook.data && restoring(outlook.data);
  const way = restore || !outlook.data ? chosen : 'anew';
  const repair = useAction(() => route.$post({ json: { way } }), {
    failsInPlace: true,
    done() {
      toast(`${way === 'restore' ? 'Restored' : 'Started anew'}. Your AI apps need no restart.`);
      onClose();
    },
  });
  const label = way === 'restore' ? 'Restore' : 'Start anew';
  return (
    <Dialog
      title={title}
      onClose={onClose}
      action={repair}
      confirm={{ label, run: repair.mutate, danger: way === 'anew', disabled: !outlook.data }}
    >
      <Loaded read={outlook}>
        {() => (
          <>
            {restore ? (
              <div className="inline">
                <Segments<Way> label="What to do" value={way} options={WAYS} onChange={setChosen} />
              </div>
            ) : (
              <Notice tone="warn" title="There is no sound backup to go back to." />
            )}
            {way === 'restore' ? restore : startingAnew}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

const inWords = ({ memories, docs, facts }: NonNullable<Comparison['holds']>): string =>
  `${memoryCount(memories)}, ${plural(docs, 'doc')} and ${plural(facts, 'fact')}`;

function Loss({ lost }: Pick<Comparison, 'lost'>): ReactNode {
  if (!lost) {
    return (
      <Notice tone="warn" title="Everything stored or changed since then would be lost">
        The damaged file cannot be read, so those changes cannot be listed.
      </Notice>
    );
  }
  const total = lost.memories + lost.docs + lost.facts;
  if (total === 0) return <p>No memory, doc or fact was added since. Later pins, links and moves would be undone.</p>;
  return (
    <Notice tone="warn" title={`You would lose ${inWords(lost)}`}>
      <p>They were stored or changed since then. Later pins, links and moves are undone too.</p>
      <ul className="lost">
        {[...new Set(lost.newest)].map((name) => (
          <li key={name}>
            <div className="one-line">{name}</div>
          </li>
        ))}
      </ul>
      <div className="inline">
        <p className="grow">{total > lost.newest.length && `And ${count(total - lost.newest.length)} more.`}</p>
        <CopyButton text={async () => (await bodyOf(api.repair['brain-loss'].$get())).text}>
          Copy the whole list
        </CopyButton>
      </div>
    </Notice>
  );
}

export const BrainRepair = ({ onClose }: Props): ReactNode => (
  <RestoreOrStartAnew<Comparison>
    title="Restore this computer’s brain"
    route={api.repair.brain}
    onClose={onClose}
    restoring={({ madeAt, holds, lost }) =>
      madeAt &&
      holds && (
        <>
          <p>
            The backup was made on <strong>{moment(madeAt)}</strong>, and holds {inWords(holds)}.
          </p>
          <Loss lost={lost} />
          <p className="muted">The damaged file is set aside. You can delete it later, in Diagnostics.</p>
        </>
      )
    }
    startingAnew={
      <p>
        This computer’s brain will be <strong>empty</strong>. If you have an export, import it afterwards on the Memory
        page. The damaged file and any backup are set aside, and you can delete them later, in Diagnostics.
      </p>
    }
  />
);

export const SettingsRepair = ({ onClose }: Props): ReactNode => (
  <RestoreOrStartAnew<Reply<typeof api.repair.settings.$get>>
    title="Restore your settings"
    route={api.repair.settings}
    onClose={onClose}
    restoring={({ backup }) =>
      backup && (
        <>
          <p>
            The backup was made on <strong>{moment(backup.madeAt)}</strong>. Only what was changed in the file by hand
            since then would be lost.
          </p>
          <Facts
            pairs={{
              'Team server': 'None: this computer’s brain',
              ...Object.fromEntries(
                Object.entries(backup.values).map(([name, value]) => [SETTING_WORDS[name] ?? name, value]),
              ),
            }}
          />
        </>
      )
    }
    startingAnew={
      <p>
        Every setting goes back to its default. If you were in a team, new memories will{' '}
        <strong>stay on this computer</strong> until you join it again in Settings. The damaged file is kept in the data
        folder.
      </p>
    }
  />
);

export function CallsRepair({ onClose }: Props): ReactNode {
  const repair = useAction(() => api.repair.calls.$post(), {
    failsInPlace: true,
    said: 'A new list is started',
    done: onClose,
  });
  return (
    <Dialog
      title="Start a new list of calls?"
      onClose={onClose}
      action={repair}
      confirm={{ label: 'Start a new list', run: repair.mutate }}
    >
      <p>
        The list has no backup. You lose the record of recent calls and of when each client was last seen, and nothing
        else.
      </p>
    </Dialog>
  );
}
