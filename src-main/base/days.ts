// A day is written YYYY-MM-DD and belongs to no time zone. An instant is ISO 8601 in UTC. Both sort as text.
import type { SettingValues } from './environment.ts';
import { AppError } from './errors.ts';

const DAY_MS = 86_400_000;
const RECHECK_ZONE_MS = 60_000;

let system: { zone: string; at: number } | undefined;
const clocks = new Map<string, Intl.DateTimeFormat>();

function systemZone(): string {
  if (system && performance.now() - system.at < RECHECK_ZONE_MS) return system.zone;
  // Node asks the system for its zone at the start, and again when TZ is deleted. A laptop travels with the app open.
  if (process.env.TZ === undefined) delete process.env.TZ;
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  system = { zone: timeZone && isTimeZone(timeZone) ? timeZone : 'UTC', at: performance.now() };
  return system.zone;
}

function clockOf(timeZone: string): Intl.DateTimeFormat {
  const key = timeZone.toLowerCase();
  const clock = clocks.get(key) ?? new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  clocks.set(key, clock);
  return clock;
}

export function isTimeZone(name: string): boolean {
  try {
    return Boolean(clockOf(name));
  } catch {
    return false;
  }
}

/** The zone whose days the caller lives by. */
export function timeZoneOf({ FRAME_TIME_ZONE: named }: SettingValues): string {
  if (!named || isTimeZone(named)) return named || systemZone();
  throw new AppError(
    'settings.invalid',
    `FRAME_TIME_ZONE is "${named.slice(0, 80)}", which is not a time zone.`,
    "Use a name such as Europe/Paris, or unset it to follow this computer's clock.",
  );
}

function offsetAt(time: number, zone: string): number {
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(clockOf(zone).format(time)) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** The day that it is in a zone at an instant, or now. */
export function dayIn(zone: string, instant?: string): string {
  const time = instant ? Date.parse(instant) : Date.now();
  return new Date(time + offsetAt(time, zone)).toISOString().slice(0, 10);
}

/** The first instant of a day. Where the clocks change at midnight, only one of the offsets around it gives that day. */
export function startOfDay(day: string, zone: string): string {
  const midnight = Date.parse(day);
  const starts = [-DAY_MS, DAY_MS].map((near) => new Date(midnight - offsetAt(midnight + near, zone)).toISOString());
  const [early, late] = starts.sort() as [string, string];
  return dayIn(zone, early) >= day ? early : late;
}

export const endOfDay = (day: string, zone: string): string =>
  new Date(Date.parse(startOfDay(addDays(day, 1), zone)) - 1).toISOString();

export const addDays = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

export const daysBetween = (from: string, to: string): number => (Date.parse(to) - Date.parse(from)) / DAY_MS;
