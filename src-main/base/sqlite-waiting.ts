// SQLite has one write lock for all processes. A write waits twenty seconds for it, and then blames another program.
// Our own upkeep of a large file can take longer, so it keeps touching a file named `.upkeep`, and that time is not counted.

import { rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isBusy } from './sqlite.ts';
import { isRecent } from './sqlite-repair.ts';

const BUSY_LIMIT_MS = 20_000;
/** A limit even during upkeep, which may itself be waiting for a program that never releases the lock. */
const UPKEEP_LIMIT_MS = 600_000;
const TOUCH_EVERY_MS = 1_000;

const upkeepSign = (path: string): string => `${path}.upkeep`;

/** While `work` runs, no write of any process gives up waiting for this database. */
export async function asUpkeep<Value>(path: string, work: () => Promise<Value>): Promise<Value> {
  const touch = (): void => {
    try {
      writeFileSync(upkeepSign(path), '', { mode: 0o600 });
    } catch {
      // If this small write fails, `work` will fail too, and report the cause.
    }
  };
  touch();
  const timer = setInterval(touch, TOUCH_EVERY_MS).unref();
  return work().finally(() => {
    clearInterval(timer);
    rmSync(upkeepSign(path), { force: true });
  });
}

/** Waits for other processes between tries, because SQLite's own waiting would stall every client of this one. */
export async function whenFree<Value>(
  path: string,
  attempt: () => Value | Promise<Value>,
  since = Date.now(),
): Promise<Value> {
  for (let deadline = since + BUSY_LIMIT_MS; ; await sleep(1 + Math.random() * 3)) {
    try {
      return await attempt();
    } catch (error) {
      if (!isBusy(error)) throw error;
      if (isRecent(upkeepSign(path))) deadline = Math.min(Date.now() + BUSY_LIMIT_MS, since + UPKEEP_LIMIT_MS);
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Gives one caller at a time a turn, in the order in which they asked. */
export class Turns {
  #last: Promise<void> = Promise.resolve();

  /** Resolves to the function that ends the turn. */
  take(): Promise<() => void> {
    const previous = this.#last;
    return new Promise((begin) => {
      this.#last = new Promise((end) => void previous.then(() => begin(end)));
    });
  }

  async during<Value>(work: () => Promise<Value>): Promise<Value> {
    const end = await this.take();
    return work().finally(end);
  }
}
