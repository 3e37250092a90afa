import { Check, Copy, LoaderCircle, type LucideIcon, Search } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId, useState } from 'react';
import { toast } from './toasts.tsx';

type ButtonProps = ComponentProps<'button'> & {
  look?: 'primary' | 'danger' | 'quiet';
  icon?: LucideIcon;
  busy?: boolean;
};

/** With an icon and no text, `title` is its name. A busy button keeps the focus, which a disabled one would lose. */
export function Button({ look, icon, busy, children, onClick, ...rest }: ButtonProps): ReactNode {
  const Icon = busy ? LoaderCircle : icon;
  return (
    <button
      type="button"
      className={`button ${look ?? ''} ${children ? '' : 'square'}`}
      aria-busy={busy}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {Icon && <Icon className={busy ? 'spin' : undefined} />}
      {children}
    </button>
  );
}

export function CopyButton({ text, children }: { text(): string | Promise<string>; children: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(await text());
    setCopied(true);
    setTimeout(() => setCopied(false), 2_000);
  }
  return (
    <Button icon={copied ? Check : Copy} onClick={() => copy().catch((error: Error) => toast(error.message, 'bad'))}>
      {copied ? 'Copied' : children}
    </Button>
  );
}

type SwitchProps = { label: string; on: boolean; onChange(on: boolean): void; disabled?: boolean; showLabel?: boolean };

export function Switch({ label, on, onChange, disabled, showLabel }: SwitchProps): ReactNode {
  return (
    <button
      type="button"
      role="switch"
      className="switch"
      aria-label={label}
      aria-checked={on}
      disabled={disabled}
      onClick={() => onChange(!on)}
    >
      <span className="switch-track" />
      {showLabel && label}
    </button>
  );
}

type CheckboxProps = { checked: boolean; onChange(checked: boolean): void; children: ReactNode };

export function Checkbox({ checked, onChange, children }: CheckboxProps): ReactNode {
  return (
    <label className="inline">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      <span className="grow">{children}</span>
    </label>
  );
}

type FieldProps = {
  label: string;
  hint?: ReactNode;
  children(control: { id: string; 'aria-describedby'?: string }): ReactNode;
};

export function Field({ label, hint, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export type TextProps = Omit<ComponentProps<'input'>, 'onChange' | 'value'> & {
  label: string;
  hint?: ReactNode;
  value: string;
  onChange(value: string): void;
};

export function TextField({ label, hint, onChange, ...rest }: TextProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <input autoComplete="off" {...control} {...rest} onChange={(event) => onChange(event.target.value)} />
      )}
    </Field>
  );
}

export function TextArea({
  label,
  hint,
  value,
  onChange,
  required,
  rows = 4,
}: TextProps & { rows?: number }): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <textarea
          {...control}
          rows={rows}
          required={required}
          value={value}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

export function SearchBox({ label, onChange, ...rest }: TextProps): ReactNode {
  return (
    <div className="search-box">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        {...rest}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}

export type Options<Value extends string> = readonly (readonly [value: Value, label: string])[];

type ChoiceProps<Value extends string> = {
  label: string;
  value: Value;
  options: Options<Value>;
  onChange(value: NoInfer<Value>): void;
};

export function Select<Value extends string>({
  label,
  value,
  options,
  onChange,
  ...rest
}: ChoiceProps<Value>): ReactNode {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value as Value)} {...rest}>
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function SelectField<Value extends string>({
  hint,
  ...select
}: ChoiceProps<Value> & { hint?: string }): ReactNode {
  return (
    <Field label={select.label} hint={hint}>
      {(control) => <Select {...select} {...control} />}
    </Field>
  );
}

/** A few choices side by side. They are radio buttons, so the arrow keys move between them. */
export function Segments<Value extends string>(props: ChoiceProps<Value> & { look?: 'segments' | 'tabs' }): ReactNode {
  const { label, value, options, onChange, look = 'segments' } = props;
  const name = useId();
  return (
    <div className={look} role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {text}
        </label>
      ))}
    </div>
  );
}

type FormProps = { onSubmit(): void; children: ReactNode; className?: string };

/** Cmd/Ctrl+Enter submits it from any field. */
export function Form({ onSubmit, children, className = 'stack' }: FormProps): ReactNode {
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onSubmit();
      }}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || !(event.metaKey || event.ctrlKey)) return;
        event.preventDefault();
        event.stopPropagation();
        event.currentTarget.requestSubmit();
      }}
    >
      {children}
    </form>
  );
}
