import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { runFolder } from '../../base/app-address.ts';
import { makePrivateFolder } from '../../base/files.ts';
import { tryLock } from '../../base/sqlite.ts';
import { untilDone } from './sidecars.ts';

const MARKER_NAME = /^design-editor-([0-9a-f-]+)$/;
const MARK_LENGTH = '00000000-0000'.length;
const STARTING_MS = 60_000;

type Editor = { mark: string; documents: Set<string>; end(): void };

/** Removes whatever the dead editor with this mark left beside a document. */
export type CleanUp = (path: string, mark: string) => void;

/** Where a marker's editor lists the documents that it has locked, with a NUL after each. */
const listOf = (marker: string): string => `${marker}.documents`;

/** What cannot be cleaned up, such as a folder that has gone, must not stop an edit. */
function attempt(work: () => void): void {
  try {
    work();
  } catch {}
}

/**
 * Tells whether another editing process on this data folder is alive. Each process holds a system lock on its own marker
 * file, and the system frees that lock however the process ends. The head of lock.ts says how this is used.
 */
export class Presence {
  #own: Editor | undefined;

  constructor(
    private readonly home: string,
    private readonly cleanUp: CleanUp,
  ) {}

  /** A token for a lock on this document, starting with our mark. The path is noted, so that others can clean up if we die. */
  newToken(path: string): string {
    const token = crypto.randomUUID();
    try {
      this.#own ??= this.#begin(token.slice(0, MARK_LENGTH));
      const { mark, documents } = this.#own;
      if (!documents.has(path)) appendFileSync(listOf(this.#markerOf(mark)), `${path}\0`, { mode: 0o600 });
      documents.add(path);
      return mark + token.slice(MARK_LENGTH);
    } catch {
      // A marker needs SQLite and a writable data folder. Without one, a lock that we leave behind waits for the user.
      return token;
    }
  }

  cleanUpAfterTheDead(): void {
    attempt(() => {
      for (const name of readdirSync(runFolder(this.home))) {
        const mark = MARKER_NAME.exec(name)?.[1];
        if (mark && mark !== this.#own?.mark) attempt(() => this.#cleanUpIfDead(mark));
      }
    });
  }

  end(): void {
    this.#own?.end();
    this.#own = undefined;
  }

  #markerOf(mark: string): string {
    return join(runFolder(this.home), `design-editor-${mark}`);
  }

  #begin(mark: string): Editor {
    makePrivateFolder(this.home);
    const marker = this.#markerOf(mark);
    const held = tryLock(marker);
    if (!held) throw new Error('The marker is taken.');
    const done = untilDone(() => this.end());
    const end = (): void => {
      done();
      rmSync(listOf(marker), { force: true });
      held.release();
      rmSync(marker, { force: true });
    };
    this.cleanUpAfterTheDead();
    return { mark, documents: new Set(), end };
  }

  /** We hold the dead editor's marker while we clean up, so that no other process does the same at once. */
  #cleanUpIfDead(mark: string): void {
    const marker = this.#markerOf(mark);
    const list = listOf(marker);
    // A young marker without a list may belong to an editor that is just starting, and has not locked it yet.
    if (!existsSync(list) && Date.now() - statSync(marker).mtimeMs < STARTING_MS) return;
    const held = tryLock(marker);
    if (!held) return;
    try {
      const paths = existsSync(list) ? readFileSync(list, 'utf8').split('\0').slice(0, -1) : [];
      for (const path of paths) attempt(() => this.cleanUp(path, mark));
      rmSync(list, { force: true });
    } finally {
      held.release();
    }
    rmSync(marker, { force: true });
  }
}
