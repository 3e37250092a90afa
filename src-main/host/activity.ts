import { join } from 'node:path';
import { messageOf } from '../base/errors.ts';
import { type Lazy, lazy } from '../base/lazy.ts';
import type { Log } from '../base/log.ts';
import type { ActivityStore, Sighting } from './activity-store.ts';
import type { CallLog } from './call-log.ts';
import type { CallRecord } from './run-tool.ts';

const FLUSH_DELAY_MS = 250;
const PRUNE_EVERY_MS = 3_600_000;

/** Calls and clients of every process on this data folder. Records are written in batches, after the replies. */
export class Activity {
  readonly path: string;
  readonly #store: Lazy<ActivityStore>;
  #calls: CallRecord[] = [];
  #sightings: Sighting[] = [];
  #timer: NodeJS.Timeout | undefined;
  #written: Promise<void> = Promise.resolve();
  #prunedAt = 0;

  constructor(
    home: string,
    private readonly log: Log,
  ) {
    this.path = join(home, 'activity.db');
    this.#store = lazy(async () => (await import('./activity-store.ts')).openActivityStore(this.path));
  }

  record(call: CallRecord): void {
    this.#calls.push(call);
    this.#flushSoon();
  }

  sawClient(client: string, brainUrl: string): void {
    this.#sightings.push({ client, brain_url: brainUrl, at: new Date().toISOString() });
    this.#flushSoon();
  }

  async calls(): Promise<CallLog> {
    await this.#flush();
    return (await this.#store()).calls;
  }

  /** The latest of each client, under whichever of its names. */
  async sightings(): Promise<Sighting[]> {
    await this.#flush();
    const { displayName } = await import('../clients/known-clients.ts');
    const latest = new Map<string, Sighting>();
    for (const sighting of await (await this.#store()).sightings()) {
      const name = displayName(sighting.client);
      if (!latest.has(name)) latest.set(name, sighting);
    }
    return [...latest.values()];
  }

  async close(): Promise<void> {
    await this.#flush();
    await (await this.#store.started)?.close();
  }

  #flushSoon(): void {
    this.#timer ??= setTimeout(() => this.#flush(), FLUSH_DELAY_MS).unref();
  }

  #flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#written = this.#written
      .then(() => this.#write(this.#calls.splice(0), this.#sightings.splice(0)))
      // The calls themselves succeeded; a log that cannot be written must not fail later ones.
      .catch((error: unknown) => this.log('activity.unwritten', { reason: messageOf(error) }));
    return this.#written;
  }

  async #write(calls: CallRecord[], sightings: Sighting[]): Promise<void> {
    if (calls.length + sightings.length === 0) return;
    const store = await this.#store();
    await store.calls.append(calls);
    for (const sighting of sightings) await store.saw(sighting);
    if (Date.now() - this.#prunedAt < PRUNE_EVERY_MS) return;
    this.#prunedAt = Date.now();
    await store.calls.prune();
  }
}
