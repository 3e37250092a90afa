import { messageOf } from '../base/errors.ts';
import type { Log } from '../base/log.ts';

const FLUSH_DELAY_MS = 250;

/** Collects records and writes them together a moment later, so that no reply waits for them. */
export class Batches<Item> {
  readonly #waiting: Item[] = [];
  #timer: NodeJS.Timeout | undefined;
  #written: Promise<void> = Promise.resolve();

  constructor(
    private readonly write: (items: Item[]) => Promise<void>,
    private readonly log: Log,
  ) {}

  add(item: Item): void {
    this.#waiting.push(item);
    this.#timer ??= setTimeout(() => this.flush(), FLUSH_DELAY_MS).unref();
  }

  /** Never rejects: the calls themselves succeeded, and a log that cannot be written must not fail later ones. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#written = this.#written
      .then(() => (this.#waiting.length > 0 ? this.write(this.#waiting.splice(0)) : undefined))
      .catch((error: unknown) => this.log('activity.unwritten', { reason: messageOf(error) }));
    return this.#written;
  }
}
