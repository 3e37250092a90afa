import { useEffect, useSyncExternalStore } from 'react';

/** What to do with each answer to "Discard what you typed?". */
export type Question = { discard(): void; keep?(): void };

const listeners = new Set<() => void>();
let unsavedForms = 0;
let question: Question | undefined;

function setQuestion(next: Question | undefined): void {
  question = next;
  for (const notify of listeners) notify();
}

export function answer(choice: keyof Question): void {
  const asked = question;
  setQuestion(undefined);
  asked?.[choice]?.();
}

/** Goes ahead at once if nothing would be lost. */
export function askBeforeLeaving(next: Question): void {
  if (unsavedForms > 0) setQuestion(next);
  else next.discard();
}

const askBrowser = (event: BeforeUnloadEvent): void => event.preventDefault();

/** While this is true, closing the dialog, changing the page and closing the window each ask first. */
export function useUnsaved(isUnsaved: boolean): void {
  useEffect(() => {
    if (!isUnsaved) return;
    if (++unsavedForms === 1) addEventListener('beforeunload', askBrowser);
    return () => {
      if (--unsavedForms > 0) return;
      removeEventListener('beforeunload', askBrowser);
      // A form that saves and then moves on may move a moment before it is drawn as saved.
      answer('discard');
    };
  }, [isUnsaved]);
}

function subscribe(notify: () => void): () => void {
  listeners.add(notify);
  return () => listeners.delete(notify);
}

export const useIsAsking = (): boolean => useSyncExternalStore(subscribe, () => question !== undefined);
