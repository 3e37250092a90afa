import { AppError, expectedError, messageOf } from '../base/errors.ts';
import { outcomeOf, type Problem, type Reason } from './shapes.ts';

export class Unread extends AppError {
  constructor(
    readonly reason: Reason,
    message: string,
    fix: string,
  ) {
    super(`source.${reason}`, message, fix);
  }
}

export const MB = 1_000_000;

export const megabytes = (bytes: number): string => `${Math.ceil(bytes / MB).toLocaleString('en')} MB`;

export const tooLarge = (what: string, limit: number): Unread =>
  new Unread('too-large', `${what} is over the limit of ${megabytes(limit)}.`, 'Split it into smaller files.');

export const encrypted = (): Unread =>
  new Unread('encrypted', 'It is protected by a password.', 'Save a copy without the password.');

export const damaged = (cause: string): Unread =>
  new Unread(
    'damaged',
    `It is damaged, unfinished or not what its name says (${cause.slice(0, 200)}).`,
    'Open it in the program that made it and save it again, or download it again.',
  );

/** The system's errors are about reaching a file. Whatever else a library throws is about what the file holds. */
export function asUnread(error: unknown): Unread {
  if (error instanceof Unread) return error;
  if (!(error as NodeJS.ErrnoException | undefined)?.syscall) return damaged(messageOf(error));
  const { message, fix } = expectedError(error) ?? { message: messageOf(error), fix: 'Check the disk or connection.' };
  return new Unread('unreadable', message, fix);
}

export function problemOf(origin: string, error: unknown): Problem {
  const { reason, message, fix } = asUnread(error);
  return { origin, outcome: outcomeOf(reason), reason, message, fix };
}
