const UUID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}';
const WRAPPER = new RegExp(`^(?:${UUID}_)?Export(?:Block)?-${UUID}(?:-Part-\\d+)?$`);
const ID = / [0-9a-f]{32}(?:_all)?$/;

/** Without the ids that Notion appends, or the zips and folders that it wraps an export in. */
export const withoutNotionIds = (names: string[]): string[] =>
  names.filter((name, at) => at === names.length - 1 || !WRAPPER.test(name)).map((name) => name.replace(ID, ''));

/** A database's row is a page whose properties stand under its title, one a line. */
export function notionProperties(path: string, text: string): Record<string, string> {
  if (!ID.test(path.replace(/\.md$/, ''))) return {};
  const lines = /^# .*\r?\n\r?\n((?:[^:\r\n]{1,80}: .*(?:\r?\n|$))+)/.exec(text)?.[1] ?? '';
  return Object.fromEntries(Array.from(lines.matchAll(/^([^:\r\n]+): (.*)/gm), ([, name, value]) => [name, value]));
}
