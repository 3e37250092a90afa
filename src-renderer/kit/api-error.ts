/** What happened, and what to do next. */
export class ApiError extends Error {
  readonly code: string;
  readonly fix: string;

  constructor({ code, message, fix }: { code: string; message: string; fix: string }) {
    super(message);
    this.code = code;
    this.fix = fix;
  }
}

export const codeOf = (error: Error | null): string | undefined => (error instanceof ApiError ? error.code : undefined);
