import { type ReactNode, useState } from 'react';
import { BrainRow } from '../home/brain-row.tsx';
import { api, type Reply, useAction, useRead } from '../kit/api.ts';
import { Button, Form, Segments, Switch, TextField, type TextProps } from '../kit/controls.tsx';
import { capitalised } from '../kit/format.ts';
import { PageLayout, Row, Section } from '../kit/layout.tsx';
import { PathField } from '../kit/path-field.tsx';
import { usePreferenceChange, useSettings, useStatus, useWindowInfo } from '../kit/shared-reads.ts';
import { Failure, Loaded } from '../kit/states.tsx';
import { useUnsaved } from '../kit/unsaved.ts';
import { DefaultDomainHint } from '../memory/domain-hint.tsx';
import { OwnServerNotices } from './own-server.tsx';
import { CopyOffer, JoinDialog, LeaveDialog } from './team.tsx';

type Saved = Reply<typeof api.settings.$get>;
type TextName = Exclude<keyof Saved['values'], 'FRAME_TOKEN_STORE'>;

const THEMES = [
  ['system', 'System'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const;

const fixedBy = (name: string): string => `Set by ${name} where this app was started.`;

function SecretsRow({ values, fixedByEnvironment }: Saved): ReactNode {
  const storage = useRead(['secrets'], () => api.settings.secrets.$get()).data;
  const save = useAction((on: boolean) => api.settings.$post({ json: { FRAME_TOKEN_STORE: on ? 'file' : '' } }));
  return (
    <Row
      title="Keep my sign-in in a private file"
      detail={`For computers with no keychain. ${storage ? `${capitalised(storage.detail)}.` : ''}`}
    >
      <Switch
        label="Keep my sign-in in a private file"
        on={values.FRAME_TOKEN_STORE !== '' && storage?.kept_in === 'file'}
        disabled={fixedByEnvironment.includes('FRAME_TOKEN_STORE')}
        onChange={save.mutate}
      />
    </Row>
  );
}

function BrainSection(saved: Saved): ReactNode {
  const [dialog, setDialog] = useState<'join' | 'leave'>();
  const brain = useStatus().data?.brains[0];
  const inTeam = brain?.access !== undefined;
  const fixed = saved.fixedByEnvironment.includes('BRAIN_URL');
  return (
    <Section title="Brain">
      <div className="card">
        {brain && <BrainRow brain={brain} />}
        <Row
          title="Team server"
          detail={fixed ? fixedBy('BRAIN_URL') : 'One memory for the whole team, on a server of your own.'}
        >
          {inTeam && (
            <Button disabled={fixed} onClick={() => setDialog('leave')}>
              Leave…
            </Button>
          )}
          <Button disabled={fixed} onClick={() => setDialog('join')}>
            {inTeam ? 'Change server or key…' : 'Join a team…'}
          </Button>
        </Row>
        {inTeam && <SecretsRow {...saved} />}
      </div>
      {!inTeam && <OwnServerNotices />}
      {brain?.access?.state === 'signed-in' && <CopyOffer />}
      {dialog === 'join' && <JoinDialog onClose={() => setDialog(undefined)} />}
      {dialog === 'leave' && <LeaveDialog onClose={() => setDialog(undefined)} />}
    </Section>
  );
}

function Defaults({ values, fixedByEnvironment }: Saved): ReactNode {
  const [edits, setEdits] = useState<Partial<Record<TextName, string>>>({});
  const save = useAction(() => api.settings.$post({ json: edits }), {
    said: 'Saved',
    failsInPlace: true,
    done: () => setEdits({}),
  });
  const unsaved = Object.entries(edits).some(([name, value]) => value !== values[name as TextName]);
  useUnsaved(unsaved);

  function field(name: TextName, label: string, placeholder: string, hint: string): TextProps {
    const disabled = fixedByEnvironment.includes(name);
    const onChange = (value: string): void => setEdits({ ...edits, [name]: value });
    return {
      label,
      placeholder,
      disabled,
      onChange,
      hint: disabled ? fixedBy(name) : hint,
      value: edits[name] ?? values[name],
    };
  }

  return (
    <Section title="Defaults">
      <Form className="card-form stack" onSubmit={save.mutate}>
        <div className="field-pair">
          <TextField
            {...field(
              'BRAIN_DEFAULT_DOMAIN',
              'Default domain',
              'default',
              'Domains keep subjects apart, as folders do.',
            )}
          />
          <TextField
            {...field('FRAME_EMBEDDINGS', 'Search model', 'Recommended', 'A Hugging Face name, a folder, or “off”.')}
          />
        </div>
        <DefaultDomainHint domain={edits.BRAIN_DEFAULT_DOMAIN ?? values.BRAIN_DEFAULT_DOMAIN} />
        <PathField
          kinds={['folder']}
          {...field(
            'FRAME_BRAND_DIR',
            'Brand folder',
            'Built-in brand kit',
            'Your logo, guide, stylesheet and fonts. With no such folder, open Brand preview and choose Your brand.',
          )}
        />
        <PathField
          kinds={['folder']}
          {...field('FRAME_PERSONAS_DIR', 'Personas folder', 'Built-in personas', 'Your own virtual team.')}
        />
        <Failure error={save.error} />
        <div className="inline">
          <small className="grow">A client’s own settings win over these.</small>
          <Button type="submit" look="primary" busy={save.isPending} disabled={!unsaved}>
            Save
          </Button>
        </div>
      </Form>
    </Section>
  );
}

function AppSection(): ReactNode {
  const prefer = usePreferenceChange();
  const login = useAction((enabled: boolean) => api.window.login.$post({ json: { enabled } }));
  const quit = useAction(() => api.window.quit.$post(), { said: 'Frame Companion has quit' });
  return (
    <Section title="App">
      <Loaded read={useWindowInfo()}>
        {({ theme, startsAtLogin, dueNoticeOff, version }) => (
          <div className="card">
            <Row title="Appearance">
              <Segments
                label="Appearance"
                value={theme}
                options={THEMES}
                onChange={(next) => prefer.mutate({ theme: next })}
              />
            </Row>
            <Row
              title="Start at login"
              detail={
                startsAtLogin === undefined
                  ? 'Available in the installed desktop app.'
                  : 'Waits in the tray, with no window.'
              }
            >
              <Switch
                label="Start at login"
                on={startsAtLogin === true}
                disabled={startsAtLogin === undefined}
                onChange={login.mutate}
              />
            </Row>
            <Row title="Say what is due" detail="One notification a day at most, from the desktop app.">
              <Switch
                label="Say what is due"
                on={!dueNoticeOff}
                onChange={(on) => prefer.mutate({ dueNoticeOff: !on })}
              />
            </Row>
            <Row title={`Frame Companion ${version}`} detail="Your AI apps keep their tools after you quit.">
              <Button onClick={() => quit.mutate()}>Quit</Button>
            </Row>
          </div>
        )}
      </Loaded>
    </Section>
  );
}

export function SettingsPage(): ReactNode {
  return (
    <PageLayout title="Settings" lead="Where your memory lives, and how the app behaves.">
      <Loaded read={useSettings()}>
        {(saved) => (
          <>
            <BrainSection {...saved} />
            <Defaults {...saved} />
          </>
        )}
      </Loaded>
      <AppSection />
    </PageLayout>
  );
}
