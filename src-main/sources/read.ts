import { withoutNotionIds } from './exports/notion.ts';
import { readerFor } from './kinds.ts';
import { partsOf } from './parts.ts';
import { problemOf, Unread } from './problems.ts';
import type { Draft, Found, SourceDoc } from './shapes.ts';
import { dayInName } from './text/dates.ts';
import { oneLine } from './text/write.ts';
import type { Input } from './tree.ts';
import { listZip } from './walk.ts';

const MAX_LABELS = 50;
const MAX_LINKS = 5_000;

/** `names` are those of the zips and folders above the tree that the file is in. `listed` is the file that was listed. */
type Place = Input & { names: string[]; listed: string };

/** No database takes a NUL or half of a character. The length stays, since pages are offsets. */
const storable = (text: string): string => text.toWellFormed().replaceAll('\0', ' ');

const label = (text: string, length: number): string => oneLine(storable(oneLine(text).slice(0, length))).normalize();

const labels = (texts: string[] = []): string[] =>
  [...new Set(texts.map((text) => label(text, 100)))].filter(Boolean).slice(0, MAX_LABELS);

const namesOf = ({ file, names }: Place): string[] => [
  ...names,
  ...(file.days ? file.path : file.path.replace(/(?<=[^/])\.[^./]*$/, '')).split('/'),
];

async function docOf(draft: Draft, place: Place): Promise<SourceDoc> {
  const { origin, listed } = place;
  const ofFile = withoutNotionIds(namesOf(place));
  const names = [...(draft.besideFile ? ofFile.slice(0, -1) : ofFile), ...(draft.names ?? [])].map(
    (name) => label(name, 200) || 'Untitled',
  );
  const name = names.at(-1) as string;
  return {
    key: [origin.slice(listed.length + 1), draft.key].filter(Boolean).join('/'),
    origin,
    names,
    title: label(draft.title ?? '', 180) || label(name, 180),
    text: storable(draft.text),
    date: draft.date ?? dayInName(name) ?? draft.saved,
    tags: labels(draft.tags),
    aliases: labels(draft.aliases),
    links: [...new Map(draft.links?.map((link) => [JSON.stringify(link), link])).values()].slice(0, MAX_LINKS),
    pages: draft.pages,
    warnings: draft.warnings ?? [],
  };
}

async function* readZip(place: Place): AsyncGenerator<Found> {
  const zip = await place.tree.zip(place.file.path);
  const inside = (path: string): string => `${place.origin}/${path}`;
  try {
    const { files, skipped } = listZip(zip);
    for (const problem of skipped) yield { problem: { ...problem, origin: inside(problem.origin) } };
    for (const file of files)
      yield* read({ ...place, tree: zip, file, origin: inside(file.path), names: namesOf(place) });
  } finally {
    await zip.close();
  }
}

async function* readDocs(place: Place): AsyncGenerator<Found> {
  const reader = await readerFor(place.file);
  if (place.file.size === 0) return;
  for await (const draft of reader(place)) {
    if (draft instanceof Error) yield { problem: problemOf(place.origin, draft) };
    else if (/[^\s\0]/.test(draft.text)) {
      for (const doc of partsOf(await docOf(draft, place), Boolean(draft.asWritten))) yield { doc };
    }
  }
}

async function* read(place: Place): AsyncGenerator<Found> {
  try {
    let isEmpty = true;
    for await (const found of /\.zip$/i.test(place.file.path) ? readZip(place) : readDocs(place)) {
      isEmpty = false;
      yield found;
    }
    if (isEmpty) throw new Unread('empty', 'It holds no text.', 'Nothing needs doing, unless it should hold some.');
  } catch (error) {
    yield { problem: problemOf(place.origin, error) };
  }
}

/** Never throws and never ends in silence: a file gives docs, problems or both. */
export const readFile = ({ tree, file }: Omit<Input, 'origin'>): AsyncGenerator<Found> =>
  read({ tree, file, origin: file.path, listed: file.path, names: [] });
