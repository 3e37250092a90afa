import { parseDocument } from 'yaml';
import { notionProperties } from '../exports/notion.ts';
import { relativeLink } from '../links.ts';
import type { Draft, Link } from '../shapes.ts';
import { dateOf } from '../text/dates.ts';
import { textOf } from '../text/decode.ts';
import { inlineTokens, leadingTitle } from '../text/syntax.ts';
import type { Input } from '../tree.ts';

/** A rule at the top of a note is no front matter, so a field must follow it. */
const FRONT_MATTER =
  /^\s*(---|\+\+\+)[ \t]*\n(?=(?:\s|#.*\n)*["']?[\p{L}\p{N}_][^\n:=]{0,80}[:=])([\s\S]*?)\n\1[ \t]*(?:\n|$)/u;
const MAX_FRONT_MATTER = 100_000;
const WIKILINK = /\[\[([^[\]|#^\n]*)[^[\]\n]{0,300}\]\]/g;
const TAG = /(?<=^|\s)#([\p{L}\p{N}\p{M}_/-]+)/gu;

/** A stated date comes before the last edit's, which a corrected typo moves. */
const DATE_FIELDS = [
  'date',
  'updated',
  'modified',
  'lastmod',
  'lastmodified',
  'lastupdated',
  'datemodified',
  'lasteditedtime',
  'lastedited',
  'created',
  'createdtime',
  'createdat',
  'datecreated',
];

type Fields = Map<string, unknown>;

const fieldsFrom = (values: unknown): Fields =>
  new Map(Object.entries(values ?? {}).map(([name, value]) => [name.toLowerCase().replace(/[\s_-]/g, ''), value]));

async function parseFrontMatter(fence: string, source: string): Promise<unknown> {
  if (fence === '+++') return JSON.parse(JSON.stringify((await import('smol-toml')).parse(source)));
  // Every value stays text, so that a title of 1.10 is not 1.1. One bad line does not cost the others.
  return parseDocument(source.replaceAll('\u00a0', ' '), {
    schema: 'failsafe',
    uniqueKeys: false,
    logLevel: 'silent',
  }).toJS();
}

const textIn = (value: unknown): string | undefined => (typeof value === 'string' && value.trim()) || undefined;

const listIn = (value: unknown, separator: RegExp): string[] =>
  (Array.isArray(value) ? value : (textIn(value)?.split(separator) ?? [])).flatMap((item) => textIn(item) ?? []);

const wikilinksIn = (text: string): Link[] =>
  Array.from(text.matchAll(WIKILINK), ([, name = '']) => ({ name: name.trim() })).filter(({ name }) => name);

function marksIn(body: string, origin: string): { links: Link[]; tags: string[] } {
  // Most notes hold neither, and need no parse.
  const tokens = /\[|#[^\s#]/.test(body) ? inlineTokens(body) : [];
  const prose = tokens.flatMap(({ type, content }) => (type === 'text' ? content : [])).join('\n');
  const hrefs = tokens.flatMap((token) => (token.type === 'link_open' ? String(token.attrGet('href')) : []));
  const tags = Array.from(prose.matchAll(TAG), ([, tag = '']) => tag);
  return {
    links: [...wikilinksIn(prose), ...hrefs.flatMap((href) => relativeLink(href, origin))],
    // Neither an issue's number nor a colour.
    tags: tags.filter((tag) => /\p{L}/u.test(tag) && !/^[\da-f]{6}$/i.test(tag)),
  };
}

export async function* readMarkdown({ tree, file, origin }: Input): AsyncGenerator<Draft> {
  const text = await textOf(tree, file.path);
  const lines = text.replace(/\r\n?/g, '\n');
  const [matter = '', fence = '', source = ''] = FRONT_MATTER.exec(lines.slice(0, MAX_FRONT_MATTER)) ?? [];
  const body = lines.slice(matter.length);
  const warnings: string[] = [];
  const unread = (): void => void warnings.push('Its front matter could not be read, so it has no fields.');
  const fields = fieldsFrom(
    matter ? await parseFrontMatter(fence, source).catch(unread) : notionProperties(file.path, lines),
  );

  const written = DATE_FIELDS.map((name) => textIn(fields.get(name))).find(Boolean);
  const date = await dateOf(written);
  if (written && !date) warnings.push(`"${written.slice(0, 50)}" is not one certain date. Write it as 2025-06-30.`);
  const { links, tags } = marksIn(body, origin);
  const stated = listIn(fields.get('tags') ?? fields.get('tag'), matter ? /[,\s]+/ : /,/);
  yield {
    text,
    asWritten: true,
    title: textIn(fields.get('title')) ?? leadingTitle(body),
    date,
    tags: [...stated.map((tag) => tag.replace(/^#/, '')), ...tags],
    aliases: listIn(fields.get('aliases') ?? fields.get('alias'), /,/),
    links: [...wikilinksIn(source), ...links],
    warnings,
  };
}

export async function* readText({ tree, file }: Input): AsyncGenerator<Draft> {
  yield { text: await textOf(tree, file.path), asWritten: true };
}
