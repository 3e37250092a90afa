import { posix } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import type { Link, SourceDoc } from './shapes.ts';

/** Nothing for a web address or a place on the same page. */
export function relativeLink(href: string, origin: string): Link[] {
  const target = percentDecoded(href.replace(/[#?].*/s, ''));
  if (!target || /^(?:[a-z][a-z\d+.-]*:|\/\/)/i.test(href)) return [];
  return [{ path: target.startsWith('/') ? target.slice(1) : posix.join(posix.dirname(origin), target) }];
}

const folded = (path: string): string =>
  path
    .normalize()
    .toLowerCase()
    .replace(/\/$|\.(?:md|markdown|mdx)$|(?<= [0-9a-f]{32})_all(?=\.csv$)/, '');

type Target = Pick<SourceDoc, 'origin' | 'aliases'>;

/**
 * Finds the doc that a link means, among a source's docs, as Obsidian does: by its path, else by the end of its path,
 * else by an alias. Of several, one beside the linking doc wins, then the one nearest the root.
 */
export function linkFinder<Doc extends Target>(docs: Iterable<Doc>): (link: Link, from: string) => Doc | undefined {
  const [byPath, byEnding, byAlias] = [new Map<string, Doc>(), new Map<string, Doc>(), new Map<string, Doc>()];
  const depth = ({ origin }: Doc): number => origin.split('/').length;
  const claim = (map: Map<string, Doc>, key: string, doc: Doc): unknown => map.has(key) || map.set(key, doc);
  for (const doc of [...docs].sort((a, b) => depth(a) - depth(b))) {
    const names = folded(doc.origin).split('/');
    claim(byPath, names.join('/'), doc);
    for (const at of names.keys()) claim(byEnding, names.slice(at).join('/'), doc);
    for (const alias of doc.aliases) claim(byAlias, folded(alias), doc);
  }
  return (link, from) => {
    if ('name' in link) {
      const name = folded(link.name);
      return byPath.get(folded(posix.join(posix.dirname(from), link.name))) ?? byEnding.get(name) ?? byAlias.get(name);
    }
    // Obsidian shortens Markdown links too, and Notion's cross from one zip of an export to another.
    const written = posix.relative(`/${posix.dirname(from)}`, `/${link.path}`);
    const hasId = / [0-9a-f]{32}\.\w+$/.test(link.path);
    return byPath.get(folded(link.path)) ?? byEnding.get(folded(hasId ? posix.basename(link.path) : written));
  };
}
