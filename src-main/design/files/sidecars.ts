// The lock and temporary files that lie beside a document during an edit.
import { createHash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';

const MAX_NAME_BYTES = 255;
const UUID_LENGTH = 36;

/** The document's name, shortened if it leaves no room for `extra` more bytes. */
function fittingName(path: string, extra: number): string {
  const name = basename(path);
  if (Buffer.byteLength(name) + extra <= MAX_NAME_BYTES) return name;
  return `${[...name].slice(0, 32).join('')}~${createHash('sha256').update(name).digest('hex').slice(0, 16)}`;
}

export const lockPathOf = (path: string): string =>
  join(dirname(path), `${fittingName(path, '.brings.lock'.length)}.brings.lock`);

/** A temporary file's name is this and a UUID. */
export const temporaryPrefixOf = (path: string): string =>
  `.${fittingName(path, '..brings-tmp-'.length + UUID_LENGTH)}.brings-tmp-`;

const cleanUps = new Set<() => unknown>();
let watching = false;

function cleanUpNow(): void {
  // In reverse order, so that a temporary file is removed before the lock that guards it.
  for (const cleanUp of [...cleanUps].reverse()) cleanUp();
}

function watchForExit(): void {
  watching = true;
  process.on('exit', cleanUpNow);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) {
    const onSignal = (): void => {
      // If the app handles this signal too, it will end the process itself, and we clean up on `exit`.
      if (process.listenerCount(signal) > 1) return;
      cleanUpNow();
      process.off(signal, onSignal).kill(process.pid, signal);
    };
    process.prependListener(signal, onSignal);
  }
}

/** Runs `cleanUp` if the process ends before the returned function is called. */
export function untilDone(cleanUp: () => unknown): () => void {
  if (!watching) watchForExit();
  cleanUps.add(cleanUp);
  return () => cleanUps.delete(cleanUp);
}
