import { type MouseEvent, type ReactNode, type SyntheticEvent, useEffect, useLayoutEffect, useRef } from 'react';
import { createPortal } from 'react-dom';
import { codeOf } from './api-error.ts';
import { Button, Form } from './controls.tsx';
import { Progress, type Running } from './job.tsx';
import { Failure } from './states.tsx';
import { answer, askBeforeLeaving, useIsAsking, useUnsaved } from './unsaved.ts';

type ModalProps = {
  label: string;
  className?: string;
  closesOnClickOutside?: boolean;
  onClose(): void;
  children: ReactNode;
};

const isOwn = ({ target, currentTarget }: SyntheticEvent): boolean => target === currentTarget;

/** The second click of a double click would repeat the action, or press whichever button has taken the first one's place. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest('footer')) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Open for as long as it is rendered. The browser holds the focus inside and gives it back; Esc calls `onClose`. */
export function Modal({ label, className, closesOnClickOutside, onClose, children }: ModalProps): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  // Left where it is declared, it could be inside another form, and a form within a form cannot be submitted.
  return createPortal(
    <dialog
      ref={element}
      className={className}
      aria-label={label}
      closedby={closesOnClickOutside ? 'any' : undefined}
      onClickCapture={ignoreSecondClick}
      onCancel={(event) => {
        if (!isOwn(event) || !event.cancelable) return;
        event.preventDefault();
        onClose();
      }}
      // The browser lets a page refuse only the first of several Escs.
      onClose={(event) => {
        if (!isOwn(event) || !event.currentTarget.isConnected) return;
        event.currentTarget.showModal();
        onClose();
      }}
    >
      {children}
    </dialog>,
    document.body,
  );
}

type DialogProps = {
  title: string;
  onClose(): void;
  children: ReactNode;
  /** The main button. Without one, the dialog only informs. */
  confirm?: { label: string; run(): void; danger?: boolean; disabled?: boolean };
  /** The state of what the main button started. While a job is `running`, Cancel and Esc stop it. */
  action?: { isPending: boolean; error: Error | null; running?: Running };
  /** It holds something typed, so closing it asks first. */
  unsaved?: boolean;
  closeLabel?: string;
};

export function Dialog(props: DialogProps): ReactNode {
  const { title, onClose, children, confirm, action, unsaved = false, closeLabel } = props;
  const { running, error = null } = action ?? {};
  const busy = action?.isPending || running !== undefined;
  const outcome = codeOf(error);
  const isPastCancelling = (busy && !running) || outcome === 'job.stopped';
  useUnsaved(unsaved);
  useEffect(() => {
    if (outcome === 'job.cancelled') onClose();
  }, [outcome, onClose]);

  function close(): void {
    if (running) running.cancel();
    else if (unsaved) askBeforeLeaving({ discard: onClose });
    else onClose();
  }

  return (
    <Modal label={title} onClose={close}>
      <Form className="dialog-form" onSubmit={() => !confirm?.disabled && !busy && confirm?.run()}>
        <h2>{title}</h2>
        <div className="dialog-body stack">
          {children}
          {running && <Progress {...running} />}
          <Failure error={error} />
        </div>
        <footer className="inline end">
          <Button onClick={close}>{closeLabel ?? (!confirm ? 'Done' : isPastCancelling ? 'Close' : 'Cancel')}</Button>
          {confirm && (
            <Button type="submit" look={confirm.danger ? 'danger' : 'primary'} busy={busy} disabled={confirm.disabled}>
              {confirm.label}
            </Button>
          )}
        </footer>
      </Form>
    </Modal>
  );
}

export function DiscardQuestion(): ReactNode {
  if (!useIsAsking()) return null;
  return (
    <Dialog
      title="Discard what you typed?"
      closeLabel="Keep editing"
      onClose={() => answer('keep')}
      confirm={{ label: 'Discard', danger: true, run: () => answer('discard') }}
    >
      <p>It has not been saved.</p>
    </Dialog>
  );
}
