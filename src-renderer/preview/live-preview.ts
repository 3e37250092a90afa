import { useEffect, useRef, useState } from 'react';
import { api, bodyOf, type Reply, useRead } from '../kit/api.ts';

export type Sheet = Reply<typeof api.brand.desk.$get>['open'];
export type Draft = Sheet['draft'];
type Rendered = Reply<typeof api.brand.preview.$post>;
export type Finding = Rendered['findings'][number];

/** `draft` is what was rendered, which the editor may have moved on from. */
export type Preview = Rendered & { draft: Draft; styles: string };

/** Tells this tab's requests from another's. */
export const TAB = crypto.randomUUID();

const WATCH_MS = 1_000;

/** Runs one job at a time, at once if it can. Of the jobs that arrive meanwhile, only the newest is run. */
export function newestOnly(): (job: () => Promise<unknown>) => Promise<void> {
  let waiting: (() => Promise<unknown>) | undefined;
  let running = false;
  return async (job) => {
    waiting = job;
    if (running) return;
    running = true;
    while (waiting) {
      const next = waiting;
      waiting = undefined;
      await next();
    }
    running = false;
  };
}

/** `stamp` changes when the kit does, or a picture in the draft. */
export function useLivePreview(id: string, draft: Draft): { preview?: Preview; error: Error | null; stamp?: string } {
  const [state, setState] = useState<{ preview?: Preview; error: Error | null }>({ error: null });
  const [enqueue] = useState(newestOnly);
  const known = useRef({ styles: '', stylesHash: '' });
  const inputs = state.preview?.inputs ?? [];
  const watch = useRead(['brand inputs', inputs], () => api.brand.stamp.$post({ json: { inputs } }), {
    every: WATCH_MS,
    keepLast: true,
  });
  const stamp = watch.error?.message ?? watch.data?.stamp;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new stamp means that the same draft looks different.
  useEffect(() => {
    void enqueue(async () => {
      try {
        const rendered = await bodyOf(
          api.brand.preview.$post({ json: { id, draft, knownStyles: known.current.stylesHash } }),
        );
        known.current = { styles: rendered.styles ?? known.current.styles, stylesHash: rendered.stylesHash };
        setState({ preview: { ...rendered, ...known.current, draft }, error: null });
      } catch (error) {
        setState(({ preview }) => ({ preview, error: error as Error }));
      }
    });
  }, [id, draft, stamp, enqueue]);
  return { ...state, stamp };
}
