import { AppError } from '../base/errors.ts';

/** A network's login page shows as a certificate that does not fit. */
const OUTAGE =
  /^(bridge\.(unreachable|timeout|dropped|outcome-unknown|server-error|certificate)|database\.(unavailable|busy)|request\.cut-off)$/;

/** True if the server, or what it depends on, is out of reach for now. */
export const isOutage = (error: unknown): boolean => error instanceof AppError && OUTAGE.test(error.code);
