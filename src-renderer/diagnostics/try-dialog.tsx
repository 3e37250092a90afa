import { type ReactNode, useState } from 'react';
import { api, type Reply, useAction } from '../kit/api.ts';
import { Dialog } from '../kit/dialog.tsx';
import { duration } from '../kit/format.ts';
import { Code } from '../kit/layout.tsx';
import { Badge, reveal } from '../kit/states.tsx';
import { SharedNotice } from '../memory/dialogs.tsx';
import { argumentsOf, type Property, PropertyField } from './schema-form.tsx';
import type { Tool } from './tool.ts';

function indented(text: string): string {
  try {
    return JSON.stringify(JSON.parse(text), null, 2);
  } catch {
    return text;
  }
}

function Outcome({ content, failed, ms }: Reply<typeof api.diagnostics.try.$post>): ReactNode {
  const text = content.flatMap((part) => (part.type === 'text' ? indented(part.text) : [])).join('\n');
  const picture = content.find((part) => part.type === 'image');
  return (
    <div className="stack" ref={reveal}>
      <div className="inline" role="status">
        <Badge tone={failed ? 'bad' : 'good'}>{failed ? 'Failed' : 'Succeeded'}</Badge>
        <small>in {duration(ms)}</small>
      </div>
      {picture && (
        <img
          className="tool-picture"
          alt="What the tool drew"
          src={`data:${picture.mimeType};base64,${picture.data}`}
        />
      )}
      <Code label="Result">{text}</Code>
    </div>
  );
}

export function TryDialog({ tool, onClose }: { tool: Tool; onClose(): void }): ReactNode {
  const [texts, setTexts] = useState<Record<string, string>>({});
  const [asking, setAsking] = useState(false);
  const properties = (tool.inputSchema.properties ?? {}) as Record<string, Property>;
  const { required = [] } = tool.inputSchema;
  const { readOnlyHint, destructiveHint, openWorldHint } = tool.annotations;
  const input = argumentsOf(texts, properties);
  const run = useAction(() => api.diagnostics.try.$post({ json: { tool: tool.name, input } }), { failsInPlace: true });

  const fieldsOf = (wanted: boolean): ReactNode[] =>
    Object.entries(properties)
      .filter(([name]) => required.includes(name) === wanted)
      .map(([name, property]) => (
        <PropertyField
          key={name}
          name={name}
          property={property}
          required={wanted}
          value={texts[name] ?? ''}
          onChange={(value) => setTexts({ ...texts, [name]: value })}
        />
      ));
  const optional = fieldsOf(false);

  function confirmed(): void {
    setAsking(false);
    run.mutate();
  }

  return (
    <>
      <Dialog
        title={tool.name}
        closeLabel="Close"
        unsaved={run.isIdle && Object.values(texts).some(Boolean)}
        onClose={onClose}
        action={run}
        confirm={
          readOnlyHint && !openWorldHint
            ? { label: 'Run', run: run.mutate }
            : { label: 'Run…', run: () => setAsking(true) }
        }
      >
        <p className="muted">{tool.description}</p>
        {fieldsOf(true)}
        {optional.length > 0 && (
          <details open={required.length === 0 && optional.length < 5}>
            <summary>Optional arguments</summary>
            <div className="stack">{optional}</div>
          </details>
        )}
        {run.data && <Outcome key={run.submittedAt} {...run.data} />}
      </Dialog>
      {asking && (
        <Dialog
          title={`Run ${tool.name}?`}
          onClose={() => setAsking(false)}
          confirm={{ label: 'Run it', run: confirmed, danger: destructiveHint }}
        >
          <p>
            This is not a rehearsal.
            {!readOnlyHint &&
              ` It ${destructiveHint ? 'can remove or overwrite real data for good' : 'changes real data'}.`}
            {openWorldHint && ' It can send data off this computer.'}
          </p>
          {!readOnlyHint && tool.usesBrain && <SharedNotice brain="" />}
          <Code label="Arguments">{JSON.stringify(input, null, 2)}</Code>
        </Dialog>
      )}
    </>
  );
}
