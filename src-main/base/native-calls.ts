// An addon that finds its thread ended in the middle of a call may abort the whole process. So a worker counts such
// calls in memory that it shares with its parent, and the parent lets them return before it ends the thread.
import { workerData } from 'node:worker_threads';

const UNDER_WAY = 0;
const BARRED = 1;

/** Most calls take milliseconds. Copying a large brain takes many seconds. */
const LONGEST_WAIT_MS = 60_000;

/** What a worker is given as `workerData.nativeCalls`. */
export type NativeCalls = Int32Array;

export const newNativeCalls = (): NativeCalls => new Int32Array(new SharedArrayBuffer(8));

/** In a worker: the thread is not ended during this call. Once it is about to be ended, the call never starts. */
export async function uninterrupted<Value>(call: () => Value | Promise<Value>): Promise<Value> {
  const calls: NativeCalls | undefined = workerData?.nativeCalls;
  if (!calls) return call();
  Atomics.add(calls, UNDER_WAY, 1);
  try {
    if (!Atomics.load(calls, BARRED)) return await call();
  } finally {
    Atomics.sub(calls, UNDER_WAY, 1);
    Atomics.notify(calls, UNDER_WAY);
  }
  return new Promise(() => {});
}

/** In the parent: bars new calls, and waits for those under way. It blocks, since an exiting process awaits nothing. */
export function endNativeCalls(calls: NativeCalls): void {
  Atomics.store(calls, BARRED, 1);
  for (let count = Atomics.load(calls, UNDER_WAY); count > 0; count = Atomics.load(calls, UNDER_WAY)) {
    if (Atomics.wait(calls, UNDER_WAY, count, LONGEST_WAIT_MS) === 'timed-out') return;
  }
}
