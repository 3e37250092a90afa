import { AppError, type ErrorCode, type ErrorReport } from '../base/errors.ts';

/** A failure as the Brings tools report it: a code and a JSON pointer, to which we add the cause and the fix. */
export class DesignError extends AppError {
  constructor(
    code: ErrorCode,
    readonly path: string,
    message: string,
    fix: string,
    options?: ErrorOptions,
  ) {
    super(code, message, fix, options);
  }

  override toJSON(): ErrorReport & { path: string } {
    return { code: this.code, path: this.path, message: this.message, fix: this.fix };
  }
}

export const fileError = (code: ErrorCode, message: string, fix: string, cause?: unknown): DesignError =>
  new DesignError(code, '/file', message, fix, { cause });

/** A broken rule of the format. Each enclosing check adds its key to `path` on the way up, so no pointer is built for valid values. */
export class Violation extends Error {
  constructor(
    readonly code: ErrorCode,
    /** Completes "The value at /pointer ...". */
    readonly rule: string,
    public path = '',
  ) {
    super(rule);
  }
}

/** The same error, seen from the object or array that holds the value under `key`. */
export function under(key: string | number, error: unknown): unknown {
  if (error instanceof Violation) error.path = `/${key}${error.path}`;
  return error;
}

function explained<Value>(check: () => Value, explain: (violation: Violation) => DesignError): Value {
  try {
    return check();
  } catch (error) {
    throw error instanceof Violation ? explain(error) : error;
  }
}

/** Runs checks on what a file holds. */
export const checkingFile = <Value>(check: () => Value): Value =>
  explained(check, ({ code, path, rule }) => {
    const message = `The file is not a valid Brings document: ${path ? `the value at ${path}` : 'its content'} ${rule}.`;
    return new DesignError(
      code,
      path || '/',
      message,
      'Correct the file in a text editor, or restore an earlier copy.',
    );
  });

/** Runs checks on what an edit would produce. `pointer` gives the place to report for the place that failed. */
export const checkingEdit = <Value>(check: () => Value, pointer = (path: string): string => path): Value =>
  explained(check, ({ code, path, rule }) => {
    const message = `After this edit the document would be invalid: the value at ${pointer(path)} ${rule}.`;
    return new DesignError(
      code,
      pointer(path),
      message,
      'Nothing was saved. Call again with values that keep to this rule.',
    );
  });
