// `process.exit` ends every thread, and ending one that is inside the SQLite addon aborts the process.

const [OPEN, BUSY, SHUT] = [0, 1, 2];
const EXIT_WAIT_MS = 60_000;

/** While `job` runs, the process exits only once its thread is outside `passGate`. */
export async function holdingExit<Value>(job: (gate: Int32Array) => Promise<Value>): Promise<Value> {
  const gate = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const shut = (): void => {
    if (Atomics.compareExchange(gate, 0, OPEN, SHUT) === BUSY) Atomics.wait(gate, 0, BUSY, EXIT_WAIT_MS);
  };
  process.once('exit', shut);
  return job(gate).finally(() => process.off('exit', shut));
}

/** In the thread: does the work, unless the process is exiting. */
export function passGate<Value>(gate: Int32Array, work: () => Value): Value | undefined {
  if (Atomics.compareExchange(gate, 0, OPEN, BUSY) === SHUT) return undefined;
  try {
    return work();
  } finally {
    Atomics.store(gate, 0, OPEN);
    Atomics.notify(gate, 0);
  }
}
