import { closeSync, fsyncSync, openSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { AppError } from '../../base/errors.ts';
import { uninterrupted } from '../../base/native-calls.ts';
import { openSqliteFile, verifyDatabase } from '../../base/sqlite.ts';
import { serveJobs } from '../../base/worker.ts';
import { compareWithBackup } from './backup-comparison.ts';
import type { IndexEntry } from './database.ts';
import { tokensOf } from './sqlite-keywords.ts';

const CHECKPOINT_TRIES = 100;
const PAUSE_MS = 10;
const CHUNKS_PER_READ = 1_000;

function withFile(path: string, work: (file: DatabaseSync) => void): void {
  const file = openSqliteFile(path);
  try {
    // Without `secure_delete`, a vacuum leaves a second copy of each table's first rows, where no delete reaches.
    file.exec('pragma busy_timeout = 10000; pragma secure_delete = on');
    work(file);
  } finally {
    file.close();
  }
}

const verify = (path: string): void => withFile(path, verifyDatabase);

const pause = (ms = PAUSE_MS): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** With `unlessTouched`, the work stops as soon as it can once that file's time is no longer `at`. */
export type Rewrite = { path: string; unlessTouched?: { path: string; at: number } };

/** FTS5 documents no way to take every trace of one word out, but an index that is emptied and filled again has none. */
function rebuildKeywords(file: DatabaseSync, giveWayIfAsked: () => void): void {
  const read = file.prepare(`select id, space, terms from chunks where id > ? order by id limit ${CHUNKS_PER_READ}`);
  const add = file.prepare('insert into chunk_index (rowid, terms) values (cast(? as integer), ?)');
  const chunksAfter = (id: number) => read.all(id) as IndexEntry[];
  file.exec('begin immediate');
  try {
    file.exec("insert into chunk_index (chunk_index) values ('delete-all')");
    for (let chunks = chunksAfter(0); chunks.length > 0; chunks = chunksAfter(chunks.at(-1)?.id ?? 0)) {
      giveWayIfAsked();
      for (const chunk of chunks) add.run(chunk.id, tokensOf(chunk));
    }
    file.exec('commit');
  } finally {
    // On Node 20, closing frees no lock until the connection's statements are collected.
    if (file.isTransaction) file.exec('rollback');
  }
}

/** When SQLite moves a row to another page, it may leave a copy in the old one's free space, which no delete reaches. */
function rewrite({ path, unlessTouched }: Rewrite): void {
  const giveWayIfAsked = (): void => {
    if (unlessTouched && statSync(unlessTouched.path).mtimeMs !== unlessTouched.at)
      throw new AppError('database.busy', 'Another erasure is waiting.', 'Wipe after it.');
  };
  withFile(path, (file) => {
    // The vacuum's working copy holds all the text, and is too large for memory, so it stays in the private folder.
    file.exec(`pragma temp_store_directory = '${dirname(path).replaceAll("'", "''")}'; pragma synchronous = full`);
    const began = performance.now();
    rebuildKeywords(file, giveWayIfAsked);
    // Writes that have been waiting get a turn. The longer they waited, the more of them there are.
    pause((performance.now() - began) / 10);
    giveWayIfAsked();
    file.exec('vacuum');
  });
}

/** Empties the write-ahead log. It retries by itself, because SQLite's own wait for a reader would block every write. */
function emptyLog(path: string): void {
  withFile(path, (file) => {
    file.exec('pragma busy_timeout = 0');
    const checkpoint = file.prepare('pragma wal_checkpoint(truncate)');
    for (let tries = 1; checkpoint.get()?.busy; tries++) {
      if (tries === CHECKPOINT_TRIES)
        throw new AppError('database.busy', 'Another program is reading the brain.', 'Close it.');
      pause();
    }
  });
}

/** `to` is replaced only by a whole, sound copy. */
function copy({ from, to, draft }: { from: string; to: string; draft: string }): void {
  try {
    writeFileSync(draft, '', { mode: 0o600 });
    withFile(from, (source) => source.prepare('vacuum into ?').run(draft));
    verify(draft);
    const written = openSync(draft, 'r+');
    fsyncSync(written);
    closeSync(written);
    for (const suffix of ['-wal', '-shm']) rmSync(`${to}${suffix}`, { force: true });
    renameSync(draft, to);
  } finally {
    rmSync(draft, { force: true });
  }
}

const whole =
  <Input, Value>(job: (input: Input) => Value) =>
  (input: Input): Promise<Value> =>
    uninterrupted(() => job(input));

const jobs = {
  verify: whole(verify),
  copy: whole(copy),
  rewrite: whole(rewrite),
  emptyLog: whole(emptyLog),
  compare: whole(compareWithBackup),
};
export type BackupJobs = typeof jobs;
serveJobs(jobs);
