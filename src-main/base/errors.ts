/** `area.what-happened`, such as `memory.not-found`. Programs read it, so it never changes. */
export type ErrorCode = `${string}.${string}`;

export type ErrorReport = { code: ErrorCode; message: string; fix: string };

/** A failure that we expect. Any other error is a bug. */
export class AppError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly fix: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  toJSON(): ErrorReport {
    return { code: this.code, message: this.message, fix: this.fix };
  }
}

/** The `code` that Node and database drivers put on their errors, such as `ENOENT`. */
export const systemCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const cancelledError = (): AppError =>
  new AppError('call.cancelled', 'The call was cancelled.', 'Call it again if it is still wanted.');

type Explanation = [code: ErrorCode, happened: string, fix: string];

const diskFull: Explanation = ['disk.full', 'The disk is full', 'Free some space and try again.'];
const denied: Explanation = ['file.denied', 'Access was denied', 'Check the permissions of the file and its folder.'];

export const DATABASE_DAMAGED = 'database.damaged';

const damaged: Explanation = [
  DATABASE_DAMAGED,
  'A database file is damaged',
  'Open Frame Companion and choose Restore on its Home page. Without the app, run `frame-mcp doctor --restore`.',
];

export const damagedDatabaseError = (): AppError => new AppError(damaged[0], `${damaged[1]}.`, damaged[2]);

const fileFailures: Record<string, Explanation> = {
  ENOSPC: diskFull,
  EDQUOT: diskFull,
  EACCES: denied,
  EPERM: denied,
  EROFS: denied,
  ENOENT: ['file.missing', 'No such file or folder', 'Check the path.'],
  ENOTDIR: ['file.missing', 'Part of the path is not a folder', 'Check the path.'],
  EEXIST: ['file.exists', 'A file is already there', 'Choose another path.'],
  EISDIR: ['file.is-folder', 'This is a folder, not a file', 'Name a file.'],
  ELOOP: ['file.missing', 'The path holds a loop of links', 'Check the path.'],
  ENAMETOOLONG: ['file.name-too-long', 'The path is too long', 'Use a shorter name.'],
};

const sqliteFailures: Record<number, Explanation> = {
  5: ['database.busy', 'Another program is holding the database', 'Close that program, or try again in a moment.'],
  8: ['database.read-only', 'The data folder is read-only', 'Make it writable, or set FRAME_HOME to another.'],
  10: ['database.io', 'The disk refused a read or write', 'Check the disk and its free space, then try again.'],
  11: damaged,
  13: diskFull,
  14: ['database.unopened', 'The database cannot be opened', 'Check that the data folder is yours and writable.'],
  26: damaged,
};

// The SQLite addon for Node 20 gives only the words when a statement fails in `all`.
const SQLITE_WORDS: [words: RegExp, kind: number][] = [
  [/^database is locked/, 5],
  [/^attempt to write a readonly/, 8],
  [/^disk I\/O error/, 10],
  [/malformed$|^fts5: (?:corrupt|missing row)/, 11],
  [/^database or disk is full/, 13],
  [/^unable to open database/, 14],
  [/^file is not a database/, 26],
];

/** SQLite's primary result code, or 0 for any other error. */
export function sqliteKind(error: unknown): number {
  if (systemCode(error) !== 'ERR_SQLITE_ERROR') return 0;
  const { errcode, message } = error as Error & { errcode?: number };
  return (errcode ?? SQLITE_WORDS.find(([words]) => words.test(message))?.[1] ?? 0) & 0xff;
}

/** The error as users should see it, or undefined for a bug. */
export function expectedError(error: unknown): AppError | undefined {
  if (error instanceof AppError) return error;
  const { path } = (error ?? {}) as { path?: string };
  const explanation = sqliteFailures[sqliteKind(error)] ?? fileFailures[systemCode(error) ?? ''];
  if (!explanation) return undefined;
  const [code, happened, fix] = explanation;
  return new AppError(code, path ? `${happened}: ${path.slice(0, 500)}` : `${happened}.`, fix, { cause: error });
}

export const isDamage = (error: unknown): boolean => expectedError(error)?.code === DATABASE_DAMAGED;

export type Rethrow = (error: unknown) => never;

/** For a file that restoring the local brain would not mend: damage gets this report, and other errors pass as they are. */
export const rethrowDamageAs =
  ({ code, message, fix }: ErrorReport): Rethrow =>
  (error) => {
    throw isDamage(error) ? new AppError(code, message, fix, { cause: error }) : error;
  };
