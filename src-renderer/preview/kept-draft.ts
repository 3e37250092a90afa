import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { api, bodyOf } from '../kit/api.ts';
import { toast } from '../kit/toasts.tsx';
import { type Draft, newestOnly, type Sheet, TAB } from './live-preview.ts';

const SET_ASIDE = 'This draft was also being changed in another tab. That version is kept under Earlier drafts.';

// The editor holds only \n, and positions must be the same in both.
const editable = (draft: Draft): Draft => ({ ...draft, markdown: draft.markdown.replace(/\r\n?/g, '\n') });

type KeptDraft = { draft: Draft; change(part: Partial<Draft>): void; error: Error | null };

/** Saves every change as it is made, so that closing the window loses nothing, and takes in those of other tabs. */
export function useKeptDraft(sheet: Sheet, onEdited: () => void): KeptDraft {
  const { id, revision = 0 } = sheet;
  const [draft, setDraft] = useState(() => editable(sheet.draft));
  const [error, setError] = useState<Error | null>(null);
  const [enqueue] = useState(newestOnly);
  const base = useRef(revision);
  const unsent = useRef<Draft>(undefined);

  const send = (next: Draft, init?: RequestInit) =>
    bodyOf(api.brand.keep.$post({ json: { id, draft: next, writer: TAB, base: base.current } }, { init }));

  const sendLast = useEffectEvent(() => unsent.current && send(unsent.current, { keepalive: true }).catch(() => {}));
  useEffect(() => {
    const onHide = (): unknown => sendLast();
    addEventListener('pagehide', onHide);
    return () => removeEventListener('pagehide', onHide);
  }, []);

  const follow = useEffectEvent((latest: number) => {
    if (unsent.current || latest <= base.current) return;
    base.current = latest;
    setDraft(editable(sheet.draft));
    onEdited();
  });
  useEffect(() => follow(revision), [revision]);

  function change(part: Partial<Draft>): void {
    const next = { ...draft, ...part };
    setDraft(next);
    onEdited();
    unsent.current = next;
    void enqueue(() =>
      send(next).then((kept) => {
        base.current = kept.revision;
        if (unsent.current === next) unsent.current = undefined;
        if (kept.setAside) toast(SET_ASIDE, 'bad');
        setError(null);
      }, setError),
    );
  }
  return { draft, change, error };
}
