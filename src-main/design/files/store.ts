import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { systemCode } from '../../base/errors.ts';
import { syncFolder } from '../../base/files.ts';
import { type Log, reportError } from '../../base/log.ts';
import type { Edit } from '../edits/draft.ts';
import { type Reversal, reversalOf, undo } from '../edits/undo.ts';
import { DesignError, fileError } from '../errors.ts';
import type { Design } from '../model/design.ts';
import { createFile, DocumentFile, reasonOf } from './document-file.ts';
import { History, type JournalWrite } from './history.ts';
import { acquireLock, removeLeftovers } from './lock.ts';
import { Presence } from './presence.ts';
import { serialise } from './serialise.ts';
import { Snapshots } from './snapshots.ts';

export type EditRequest = { path: string; expectedRevision: number; dryRun?: boolean; signal?: AbortSignal };

type Result = { change: ReturnType<Edit>; error?: undefined } | { change?: undefined; error: DesignError };

/** `actual` is the revision that the file had, once known. */
export type EditOutcome = Result & { actual: number | null; lockReleased: boolean };

/** Resolves linked folders, so that one file has one key however its path is written. Its folder need not exist yet. */
function canonical(path: string): string {
  const folder = dirname(path);
  try {
    return join(realpathSync.native(folder), basename(path));
  } catch {
    return folder === path ? path : join(canonical(folder), basename(path));
  }
}

function checkRevision(actual: number, expected: number): void {
  if (actual === expected) return;
  const message = `The document is at revision ${actual}, not ${expected}.`;
  const fix = `See what changed with brings_list_nodes, then call again with expectedRevision ${actual}.`;
  throw new DesignError('document.revision-conflict', '/revision', message, fix);
}

function nextRevision(revision: number): number {
  if (revision < Number.MAX_SAFE_INTEGER) return revision + 1;
  const fix = 'Set the revision to 0 in a text editor.';
  throw new DesignError('revision.overflow', '/revision', 'The revision cannot be raised any further.', fix);
}

/** Reads and changes documents on disk. Calls on one file take turns. Paths are absolute. */
export class DesignStore {
  readonly history: History;
  readonly #presence: Presence;
  readonly #snapshots = new Snapshots();
  readonly #turns = new Map<string, Promise<unknown>>();

  constructor(
    home: string,
    private readonly log: Log,
  ) {
    this.history = new History(home);
    this.#presence = new Presence(home, removeLeftovers);
  }

  read(path: string): Promise<Design> {
    return this.#inTurn(path, async (key) => {
      const file = DocumentFile.open(path);
      try {
        return this.#snapshots.load(key, file).design;
      } finally {
        file.close();
      }
    });
  }

  create(path: string, design: Design): Promise<void> {
    return this.#inTurn(path, async (key) => {
      if (!(await createFile(path, serialise(design.document).pieces))) {
        throw fileError('document.exists', `${path} already exists.`, 'Choose another path, or edit that document.');
      }
      this.#remember(() => this.history.begin(key));
      await this.#syncFolderOf(path);
    });
  }

  /** `edit` may come later, as when it waits for fonts; the call still keeps its place in the queue. */
  edit(request: EditRequest, edit: Edit | Promise<Edit>): Promise<EditOutcome> {
    // If `edit` rejects while it waits in the queue, Node would call that unhandled. It is reported when its turn comes.
    Promise.resolve(edit).catch(() => {});
    return this.#inTurn(request.path, async (key) =>
      this.#transact(key, request, await edit, (before, change) =>
        this.history.adding(key, reversalOf(before, change)),
      ),
    );
  }

  undo(request: EditRequest, steps: number): Promise<EditOutcome> {
    return this.#inTurn(request.path, (key) => {
      let reversals: Reversal[] = [];
      const edit: Edit = (design) => {
        reversals = this.history.read(key, steps);
        return undo(reversals, steps)(design);
      };
      return this.#transact(key, request, edit, (_, { after }) =>
        this.history.undoing(key, reversals, after.document.revision),
      );
    });
  }

  async close(): Promise<void> {
    await Promise.all(this.#turns.values());
    this.#snapshots.clear();
    this.#presence.end();
  }

  #inTurn<Value>(path: string, work: (key: string) => Promise<Value>): Promise<Value> {
    const key = canonical(path);
    const result = (this.#turns.get(key) ?? Promise.resolve()).then(() => work(key));
    const turn: Promise<unknown> = result
      .catch(() => {})
      .then(() => this.#turns.get(key) === turn && this.#turns.delete(key));
    this.#turns.set(key, turn);
    return result;
  }

  async #transact(
    key: string,
    { path, expectedRevision, dryRun, signal }: EditRequest,
    edit: Edit,
    record: (before: Design, change: ReturnType<Edit>) => JournalWrite,
  ): Promise<EditOutcome> {
    signal?.throwIfAborted();
    let release: (() => boolean) | undefined;
    let file: DocumentFile | undefined;
    let actual: number | null = null;
    let result: Result;
    try {
      release = acquireLock(path, this.#presence);
      file = DocumentFile.open(path);
      const { design, saved: previous, onDisk } = this.#snapshots.load(key, file);
      actual = design.document.revision;
      checkRevision(actual, expectedRevision);
      const edited = edit(design);
      const change =
        edited.after === design ? edited : { ...edited, after: edited.after.atRevision(nextRevision(actual)) };
      if (!dryRun && change.after !== design) {
        const saved = serialise(change.after.document, previous);
        const saving = file.replace(onDisk, saved.pieces);
        const writeJournal = this.#remember(() => record(design, change));
        await saving;
        this.#snapshots.keep(key, { design: change.after, saved, onDisk: saved.pieces });
        if (writeJournal) this.#remember(writeJournal);
      }
      result = { change };
    } catch (error) {
      result = { error: this.#explained(error) };
    }
    const lockReleased = release?.() ?? true;
    // Syncing the folder after the lock is gone makes both the new document and the lock's removal survive a power cut.
    if (result.change && !dryRun) await this.#syncFolderOf(path);
    file?.close();
    return { ...result, actual, lockReleased };
  }

  /** Writes undo history. A failure is only logged, because the edit itself has succeeded. */
  #remember<Value>(work: () => Value): Value | undefined {
    try {
      return work();
    } catch (error) {
      this.log('design.history-unwritten', { reason: systemCode(error) });
      return undefined;
    }
  }

  /** Some network file systems cannot sync a folder. The file has been replaced all the same. */
  #syncFolderOf(path: string): Promise<void> {
    return syncFolder(dirname(path)).catch((error: unknown) =>
      this.log('design.folder-unsynced', { reason: reasonOf(error) }),
    );
  }

  #explained(error: unknown): DesignError {
    if (error instanceof DesignError) return error;
    const { message, fix } = reportError(error, this.log);
    return fileError('document.operation-failed', message, fix, error);
  }
}
