import { type ReactNode, useState } from 'react';
import { api, type Reply } from '../kit/api.ts';
import { codeOf } from '../kit/api-error.ts';
import { Button, Form, SelectField, TextField } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { count, holdings } from '../kit/format.ts';
import { ProgressWithCancel, type Running, useJob } from '../kit/job.tsx';
import { Code, Section } from '../kit/layout.tsx';
import { PathField } from '../kit/path-field.tsx';
import { hrefOf } from '../kit/route.ts';
import { useStatus } from '../kit/shared-reads.ts';
import { Failure, Notice } from '../kit/states.tsx';
import { OtherDomainHint } from './domain-hint.tsx';
import { localDay } from './period.ts';

const DATE_ORDERS = [
  ['', 'As the other rows show'],
  ['dmy', '4/2/2025 is 4 February'],
  ['mdy', '4/2/2025 is April 2'],
] as const;

function Submit({ label, running }: { label: string; running?: Running }): ReactNode {
  return (
    <div className="inline">
      <Button type="submit" busy={running !== undefined}>
        {label}
      </Button>
      {running && <ProgressWithCancel {...running} />}
    </div>
  );
}

function ImportResult({
  added,
  existing,
  failed,
  problems,
  ignored_columns,
}: Reply<typeof api.transfer.import.$post>): ReactNode {
  const lines = problems.map(
    ({ file, line, message }) => `${[file, line && `Line ${line}`].filter(Boolean).join(', ')}: ${message}`,
  );
  return (
    <>
      <Notice answers tone={failed ? 'warn' : 'good'} title={`Added ${holdings(added) || 'nothing'}`}>
        {existing > 0 && `Already here: ${count(existing)}. `}
        {failed > 0 && `Left out: ${count(failed)}. `}
        {ignored_columns.length > 0 && `Columns not used: ${ignored_columns.join(', ')}.`}
      </Notice>
      {lines.length > 0 && <Code label="Rows left out">{lines.join('\n')}</Code>}
    </>
  );
}

function Import(): ReactNode {
  const [path, setPath] = useState('');
  const [domain, setDomain] = useState('');
  const [textColumn, setTextColumn] = useState('');
  const [order, setOrder] = useState<(typeof DATE_ORDERS)[number][0]>('');
  const run = useJob('import', () =>
    api.transfer.import.$post({ json: { path, domain, textColumn, dateOrder: order || undefined } }),
  );
  return (
    <Section title="Import">
      <Form className="card-form stack" onSubmit={run.mutate}>
        <PathField
          label="File to import"
          hint={
            <>
              A CSV or JSON Lines file of notes, or an earlier export. Importing twice adds nothing. For folders and
              documents, use <a href={hrefOf('sources')}>Sources</a>.
            </>
          }
          placeholder="~/Documents/notes.csv"
          kinds={['file']}
          required
          value={path}
          onChange={setPath}
        />
        <details>
          <summary>Options</summary>
          <div className="field-pair">
            <TextField label="Into domain" placeholder="The default one" value={domain} onChange={setDomain} />
            <TextField
              label="Column that holds the text"
              placeholder="content"
              value={textColumn}
              onChange={setTextColumn}
            />
            <SelectField label="Order of dates" value={order} options={DATE_ORDERS} onChange={setOrder} />
          </div>
        </details>
        <OtherDomainHint domain={domain} />
        <Submit label="Import" running={run.running} />
        <Failure error={run.error} />
        {run.data && <ImportResult {...run.data} />}
      </Form>
    </Section>
  );
}

function Export(): ReactNode {
  const [path, setPath] = useState(`~/brain-${localDay()}.jsonl`);
  const run = useJob('export', (overwrite: boolean) => api.transfer.export.$post({ json: { path, overwrite } }));
  const isTaken = codeOf(run.error) === 'file.exists' && run.variables === false;
  return (
    <Section title="Export">
      <Form className="card-form stack" onSubmit={() => run.mutate(false)}>
        <PathField
          label="Save as"
          hint="One file with everything: memories, links, facts, docs and their revisions."
          kinds={['new-file']}
          required
          value={path}
          onChange={setPath}
        />
        <Submit label="Export" running={run.running} />
        <Failure error={isTaken ? null : run.error} />
        {isTaken && (
          <Dialog
            title="Replace this file?"
            onClose={run.reset}
            confirm={{ label: 'Replace', danger: true, run: () => run.mutate(true) }}
          >
            <p className="verbatim">{path}</p>
            <p>It exists already, and what it holds would be lost. To keep it, choose another name.</p>
          </Dialog>
        )}
        {run.data && (
          <Notice answers tone="good" title={`Exported ${holdings(run.data) || 'an empty brain'}`}>
            {run.data.path}
          </Notice>
        )}
      </Form>
    </Section>
  );
}

export function Transfer(): ReactNode {
  const hasServer = useStatus().data?.brains.some(({ access }) => access);
  return (
    <div className="stack scroller">
      {hasServer && (
        <Notice tone="info" title="These work on this computer’s brain">
          To share what you import, select it under Memories and copy it to your team.
        </Notice>
      )}
      <Import />
      <Export />
    </div>
  );
}
