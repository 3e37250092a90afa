// The first use of `Intl` loads locale data, which was the slowest step in drawing Home. So what Home shows avoids it.

export const count = (value: number): string => String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');

export const plural = (value: number, one: string, many = `${one}s`): string =>
  `${count(value)} ${value === 1 ? one : many}`;

export const memoryCount = (value: number): string => plural(value, 'memory', 'memories');

export const duration = (ms: number): string =>
  ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;

function onFirstUse<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}

const dayFormat = onFirstUse(() => new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' }));
const utcDayFormat = onFirstUse(() => new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeZone: 'UTC' }));
const momentFormat = onFirstUse(() => new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' }));

/** A date given without a time is stored as midnight UTC, and must not become the day before in America. */
export const day = (iso: string): string =>
  (/^[\d-]+(T00:00:00(\.000)?Z)?$/.test(iso) ? utcDayFormat : dayFormat)().format(new Date(iso));

export const moment = (iso: string): string => momentFormat().format(new Date(iso));

/** "5 minutes ago", and the date beyond a week. */
export function ago(iso: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(iso)) / 60_000);
  const hours = Math.floor(minutes / 60);
  if (minutes < 1) return 'just now';
  if (hours < 1) return `${plural(minutes, 'minute')} ago`;
  if (hours < 24) return `${plural(hours, 'hour')} ago`;
  return hours < 7 * 24 ? `${plural(Math.floor(hours / 24), 'day')} ago` : day(iso);
}

export const fileName = (path: string): string => path.split(/[/\\]/).at(-1) ?? path;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

type Holdings = Partial<Record<'memories' | 'docs' | 'facts' | 'links', number>>;

/** "2 memories, 1 doc". Empty if there is nothing. */
export const holdings = ({ memories, docs, facts, links }: Holdings): string =>
  [
    memories && memoryCount(memories),
    docs && plural(docs, 'doc'),
    facts && plural(facts, 'fact'),
    links && plural(links, 'link'),
  ]
    .filter(Boolean)
    .join(', ');

/** What a call showed to its client. */
export const givenBy = ({ memories, docs, facts }: { memories: string[]; docs: string[]; facts: number }): string =>
  holdings({ memories: memories.length, docs: docs.length, facts });
