import { setImmediate as nextTurn } from 'node:timers/promises';

const MAX_STRETCH_MS = 20;

/** When the event loop last had a turn. */
let stretchStart: number | undefined;

/** Await it between the steps of long work, so that pings and other calls are answered meanwhile. */
export function letOthersRun(): Promise<void> | undefined {
  if (stretchStart !== undefined) return performance.now() - stretchStart > MAX_STRETCH_MS ? nextTurn() : undefined;
  stretchStart = performance.now();
  setImmediate(() => {
    stretchStart = undefined;
  });
  return undefined;
}
