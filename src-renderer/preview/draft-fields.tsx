import type { ReactNode } from 'react';
import type { Field } from '../../src-main/brand/document/choices.ts';
import { Segments, Select, Switch, TextField } from '../kit/controls.tsx';
import type { Draft } from './live-preview.ts';
import { paperOf } from './own-settings.ts';

const TEMPLATES = [
  ['one-pager', 'One-pager'],
  ['brief', 'Brief'],
  ['memo', 'Memo'],
  ['addendum', 'Addendum'],
] as const;
const PAPERS = [
  ['letter', 'Letter'],
  ['a4', 'A4'],
] as const;
const DETAILS = { date: 'Date', author: 'Author', recipient: 'Recipient', amends: 'Agreement amended' };
const MAX_FIELD_LENGTH = 500;

/** `printedTitle` may come from the text. `tools` sit at the end of the title's line. */
type Props = { draft: Draft; printedTitle?: string; tools: ReactNode; change(part: Partial<Draft>): void };

export function DraftFields({ draft, printedTitle, tools, change }: Props): ReactNode {
  const fieldOf = (name: Field, label: string): ReactNode => (
    <TextField
      key={name}
      name={name}
      label={label}
      maxLength={MAX_FIELD_LENGTH}
      placeholder={name === 'title' ? printedTitle : undefined}
      value={draft[name] ?? ''}
      onChange={(text) => change({ [name]: text })}
    />
  );
  return (
    <div className="stack">
      <div className="inline wrap">
        <Select
          label="Template"
          value={draft.template}
          options={TEMPLATES}
          onChange={(template) => change({ template })}
        />
        <Segments label="Paper" value={paperOf(draft)} options={PAPERS} onChange={(paper) => change({ paper })} />
        <span className="grow" />
        <Switch
          label="Strict"
          showLabel
          on={draft.mode === 'strict'}
          onChange={(on) => change({ mode: on ? 'strict' : 'default' })}
        />
      </div>
      <div className="inline title-line">
        {fieldOf('title', 'Title')}
        {tools}
      </div>
      <details>
        <summary>Date, author and recipient</summary>
        <div className="field-pair">
          {Object.entries(DETAILS).map(
            ([name, label]) =>
              (name !== 'amends' || draft.template === 'addendum' || draft.amends) && fieldOf(name as Field, label),
          )}
        </div>
      </details>
    </div>
  );
}
