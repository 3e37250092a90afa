import { type ReactNode, useEffect, useRef } from 'react';
import { Button } from '../kit/controls.tsx';
import { Failure } from '../kit/states.tsx';

type Props = {
  title: string;
  children: ReactNode;
  confirm: { label: string; run(): void; danger?: boolean };
  action: { isPending: boolean; error: Error | null };
  onClose(): void;
};

/** Asks in place. The window's dialog will not do: a client may forbid forms, and the middle of a tall view can be off screen. */
export function Question({ title, children, confirm, action, onClose }: Props): ReactNode {
  const cancel = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    cancel.current?.focus();
    return () => opener?.focus({ preventScroll: true });
  }, []);
  return (
    <div
      role="alertdialog"
      aria-label={title}
      className="question stack"
      onKeyDown={({ key }) => key === 'Escape' && !action.isPending && onClose()}
    >
      <div>
        <strong>{title}</strong>
        <div>{children}</div>
      </div>
      <Failure error={action.error} />
      <div className="inline end">
        <Button ref={cancel} disabled={action.isPending} onClick={onClose}>
          Cancel
        </Button>
        <Button look={confirm.danger ? 'danger' : 'primary'} busy={action.isPending} onClick={() => confirm.run()}>
          {confirm.label}
        </Button>
      </div>
    </div>
  );
}
