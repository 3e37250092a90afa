import { createHash } from 'node:crypto';
import { realpath, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runFolder } from '../../base/app-address.ts';
import { AppError, cancelledError, expectedError } from '../../base/errors.ts';
import { tryLock } from '../../base/sqlite.ts';
import type { Caller } from '../../base/tool.ts';
import { Sources } from '../sources.ts';
import { isDropped } from './dropped.ts';
import { earlierSource } from './earlier.ts';
import { listSource, mountsIn, pathInside, sampleOf, sourceAround } from './listing.ts';
import { Registry, type Source } from './registry.ts';
import { shortened } from './report.ts';
import type { Mask, Removal, Shelf } from './shelf.ts';
import { type Synced, type SyncOptions, sync } from './sync.ts';

const LOCK_RETRY_MS = 100;
const KEPT_NOTES = 1_000;

export type LibraryParts = {
  home: string;
  mask: Mask;
  shelfOf(source: Source, caller: Caller, signal?: AbortSignal): Shelf;
};

/** Left out, `watch` stays as it was. */
export type NewSource = Pick<Source, 'path' | 'domain' | 'server'> & { watch?: boolean };

export type Work = Pick<SyncOptions, 'signal' | 'progress' | 'takeOver'>;

/** The same place gives the same id, so that losing a record doubles nothing. One member may have two computers. */
const idOf = ({ path, domain, server }: NewSource): string =>
  createHash('sha256')
    .update([path, domain, server && server + hostname()].join('\0'))
    .digest('hex')
    .slice(0, 24);

const sameBrain = (a: NewSource, b: NewSource): boolean => a.domain === b.domain && a.server === b.server;

const unknownSource = (): AppError => new AppError('source.not-found', 'That is no longer a source.', 'Add it again.');

export const isUsable = ({ server }: Source, { settings }: Caller): boolean => !server || server === settings.BRAIN_URL;

/** This computer's sources: adding, syncing and removing them, one process at a time for each. */
export class Library {
  readonly registry: Registry;
  readonly #readers = new Sources();

  constructor(readonly parts: LibraryParts) {
    this.registry = new Registry(parts.home);
  }

  /** Adds a source, or syncs the one that it is, continues, or lies inside. */
  async add(wanted: NewSource, caller: Caller, work: Work = {}): Promise<Synced & { source: Source }> {
    const path = await realpath(wanted.path);
    const all = await this.registry.all();
    const others = all.filter((other) => sameBrain(other, wanted));
    const options: SyncOptions = { ...work, again: ['failed', 'deleted'] };
    const same = others.find((other) => other.path === path);
    const around = sourceAround(others, path);
    if (around && !same && !(await isDropped(this.parts.home, path))) {
      if (wanted.watch && !around.watch)
        throw new AppError(
          'source.inside-another',
          `${path} is part of the source ${around.path}.`,
          'Watch that instead.',
        );
      return this.#sync(
        around.id,
        caller,
        { ...options, only: pathInside(around.path, path) },
        (saved) => saved ?? around,
      );
    }
    const taken = all.some(({ id }) => id === idOf({ ...wanted, path }));
    const search = { readers: this.#readers, home: this.parts.home, signal: work.signal };
    const earlier = same ?? (await earlierSource(path, others, search));
    const id = earlier?.id ?? idOf({ ...wanted, path: taken ? crypto.randomUUID() : path });
    const adding = (saved?: Source): Source => ({
      ...saved,
      ...wanted,
      id,
      path,
      watch: wanted.watch ?? saved?.watch ?? false,
    });
    return this.#sync(id, caller, options, adding).finally(() =>
      Promise.all([this.#dropCopy(path), earlier && this.#dropCopy(earlier.path)]),
    );
  }

  /** For a brain that this computer keeps no record of, such as a company's on the server. */
  async importInto(shelf: (source: Source) => Shelf, wanted: NewSource, work: Work): Promise<Synced> {
    const path = await realpath(wanted.path);
    const source = { ...wanted, path, id: idOf({ ...wanted, path }), watch: false };
    const { listing } = await listSource(this.#readers, source, work.signal);
    if (listing.files.length === 0) throw emptySource(path);
    const parts = { root: path, listing, shelf: shelf(source), readers: this.#readers, mask: this.parts.mask };
    return sync({
      ...work,
      ...parts,
      again: ['failed', 'deleted'],
      isShared: true,
      mustBeKnown: false,
      onBegun: async () => {},
    });
  }

  sync(id: string, caller: Caller, options: SyncOptions = {}): Promise<Synced & { source: Source }> {
    return this.#sync(id, caller, options);
  }

  setWatch(id: string, watch: boolean): Promise<void> {
    return this.#locked(id, undefined, async (source) => source && this.registry.save({ ...source, watch }));
  }

  /** Keeping the docs needs nothing of the brain, so it works when a team's server is no longer within reach. */
  remove(id: string, caller: Caller, keepDocs: boolean): Promise<Removal> {
    return this.#locked(id, undefined, async (source) => {
      if (!source) throw unknownSource();
      const removing = (async () => this.#shelfOf(source, caller).remove({ keep_docs: keepDocs }))();
      const removal = await (keepDocs && source.server
        ? removing.catch(() => ({ deleted: 0, kept: source.report?.docs ?? 0 }))
        : removing);
      await this.registry.delete(id);
      await this.#dropCopy(source.path);
      return removal;
    });
  }

  close(): Promise<void> {
    return this.#readers.release();
  }

  #shelfOf(source: Source, caller: Caller, signal?: AbortSignal): Shelf {
    if (isUsable(source, caller)) return this.parts.shelfOf(source, caller, signal);
    throw new AppError(
      'source.other-team',
      `${source.path} is shared with a team whose server is not the one in use.`,
      'Join that team again, or remove the source and keep its docs.',
    );
  }

  /** Deletes our own copy of what was dropped on a browser once no source needs it, and never a user's files. */
  async #dropCopy(path: string): Promise<void> {
    if (!(await isDropped(this.parts.home, path)) || (await this.registry.all()).some((source) => source.path === path))
      return;
    await rm(path, { recursive: true, force: true });
  }

  #sync(
    id: string,
    caller: Caller,
    options: SyncOptions,
    adding?: (saved?: Source) => Source,
  ): Promise<Synced & { source: Source }> {
    return this.#locked(id, options.signal, async (saved) => {
      let source = adding ? adding(saved) : saved;
      if (!source) throw unknownSource();
      const { path, server, watch } = source;
      try {
        const shelf = this.#shelfOf(source, caller, options.signal);
        const state = shelf.state({ again: options.again ?? [] });
        // If the listing fails too, that is the error to show.
        const settled = Promise.allSettled([state]);
        const { listing, ...place } = await listSource(this.#readers, source, options.signal).finally(() => settled);
        if (!saved && !watch && listing.files.length + listing.skipped.length + listing.unreadable.length === 0)
          throw emptySource(path);
        const begun: Source = { ...source, ...place, sample: sampleOf(listing), problem: undefined };
        const others = (await this.registry.all())
          .filter((other) => sameBrain(other, begun))
          .map((other) => other.path);
        const synced = await sync({
          ...options,
          root: path,
          listing,
          apart: [...others, await realpath(this.parts.home)].flatMap((place) => pathInside(path, place) ?? []),
          shelf,
          state,
          readers: this.#readers,
          mask: this.parts.mask,
          isShared: server !== undefined,
          mustBeKnown: server !== undefined && !adding,
          // Not yet watched, or the app would carry on with an import that the user cancels.
          onBegun: async () => {
            begun.mounts = await mountsIn(begun, listing);
            await this.registry.save({ ...begun, watch: watch && saved?.watch === true });
          },
        });
        const { added, updated, retired, docs } = synced.report;
        source = {
          ...begun,
          exported: synced.marks ? synced.marks.sample(listing.kind) : begun.exported,
          hasHistory: begun.hasHistory || updated + retired > 0 || (!saved?.synced_at && added < docs),
          synced_at: new Date().toISOString(),
          report: shortened(synced.report, (items) => items.slice(0, KEPT_NOTES)),
        };
        await this.registry.save(source);
        return { ...synced, source };
      } catch (error) {
        const [current, problem] = [await this.registry.get(id), expectedError(error)?.toJSON()];
        if (current && !options.signal?.aborted && problem?.message !== current.problem?.message)
          await this.registry.save({ ...current, problem });
        throw error;
      }
    });
  }

  async #locked<Value>(
    id: string,
    signal: AbortSignal | undefined,
    work: (source?: Source) => Promise<Value>,
  ): Promise<Value> {
    const path = join(runFolder(this.parts.home), `source-${id.replace(/\W/g, '')}.lock`);
    let lock = tryLock(path);
    for (; !lock; lock = tryLock(path)) {
      if (signal?.aborted) throw cancelledError();
      await sleep(LOCK_RETRY_MS);
    }
    try {
      return await work(await this.registry.get(id));
    } finally {
      lock.release();
    }
  }
}

const emptySource = (path: string): AppError =>
  new AppError(
    'import.empty',
    `${path} holds no files.`,
    'Check that this is the right folder. Hidden files are left out.',
  );
