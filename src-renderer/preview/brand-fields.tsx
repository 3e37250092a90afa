import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, Field } from '../kit/controls.tsx';
import { FileButton } from './files.tsx';

type FilesProps = {
  label: string;
  hint: string;
  choose: string;
  accept: string;
  multiple?: boolean;
  /** What has been chosen so far. */
  items: { name: string; remove(): void; action?: ReactNode }[];
  onFiles(files: File[]): void;
};

/** Takes files that are picked, or dropped on it. */
export function FilesField({ label, hint, choose, items, ...picking }: FilesProps): ReactNode {
  return (
    <fieldset
      className="field files-field"
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        picking.onFiles([...event.dataTransfer.files]);
      }}
    >
      <legend>{label}</legend>
      {items.map(({ name, remove, action }) => (
        <div key={name} className="inline chosen">
          <span className="grow one-line">{name}</span>
          {action}
          <Button look="quiet" icon={X} title={`Remove ${name}`} onClick={remove} />
        </div>
      ))}
      <div className="inline">
        <FileButton {...picking}>{choose}</FileButton>
        <small className="grow">{hint}</small>
      </div>
    </fieldset>
  );
}

/** `inUse` is the colour that the sample has, which comes from the logo while none is typed. */
type ColourProps = { typed: string; inUse?: string; offered: string[]; onChange(colour: string): void };

export function ColourField({ typed, inUse = '#2b3440', offered, onChange }: ColourProps): ReactNode {
  return (
    <Field
      label="Main colour"
      hint={
        offered.length > 0 ? 'The round ones are from your files.' : 'Add a logo, and its colours are offered here.'
      }
    >
      {(control) => (
        <div className="inline wrap colour-field">
          <input
            type="color"
            aria-label="Colour picker"
            value={/^#[\da-f]{6}$/i.test(typed) ? typed : inUse}
            onChange={({ target }) => onChange(target.value)}
          />
          <input
            {...control}
            size={9}
            spellCheck={false}
            placeholder={inUse}
            value={typed}
            onChange={({ target }) => onChange(target.value)}
          />
          {offered.map((hex) => (
            <button
              key={hex}
              type="button"
              title={`Use ${hex}`}
              aria-pressed={hex === inUse}
              style={{ backgroundColor: hex }}
              onClick={() => onChange(hex)}
            />
          ))}
        </div>
      )}
    </Field>
  );
}
