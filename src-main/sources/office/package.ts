// An Office file is a zip of XML parts, which name each other through lists of relationships.
import { posix } from 'node:path';
import { Parser } from 'htmlparser2';
import { damaged, encrypted, MB } from '../problems.ts';
import type { Draft } from '../shapes.ts';
import { dateOf } from '../text/dates.ts';
import { textOf } from '../text/decode.ts';
import { titleOf } from '../text/title.ts';
import type { Input, Zip } from '../tree.ts';

/** `name` has no namespace prefix, since each program picks its own. */
export type Xml = { name: string; attributes: Record<string, string>; children: Xml[]; text: string };

/** Every file made with python-docx or python-pptx, as assistants' files are, has the dates of its template. */
const TEMPLATE_DATES = ['2013-12-23T23:15:00Z', '2013-01-27T09:14:16Z', '2013-01-27T09:15:58Z'];

/** As a tree, XML takes about seventy times its size in memory. */
export const MAX_PART = 15 * MB;

/** Elements named `each.name` are handed over as they end and not kept, so a large sheet never becomes one tree. */
export async function xmlOf(zip: Zip, path: string, each?: { name: string; take(element: Xml): void }): Promise<Xml> {
  const root: Xml = { name: '', attributes: {}, children: [], text: '' };
  const open = [root];
  const parser = new Parser(
    {
      onopentag: (name, attributes) =>
        open.push({ name: name.slice(name.indexOf(':') + 1), attributes, children: [], text: '' }),
      ontext(text) {
        (open.at(-1) as Xml).text += text;
      },
      onclosetag() {
        const element = open.pop() as Xml;
        if (element.name === each?.name) each.take(element);
        // A fallback repeats its neighbour for old programs, and a phonetic run repeats its word.
        else if (element.name !== 'Fallback' && element.name !== 'rPh') open.at(-1)?.children.push(element);
      },
    },
    { xmlMode: true },
  );
  parser.end(await textOf(zip, path, { limit: each ? 100 * MB : MAX_PART }));
  return root;
}

/** The outermost elements of these names, in order. */
export const all = (xml: Xml | undefined, ...names: string[]): Xml[] =>
  xml?.children.flatMap((child) => (names.includes(child.name) ? child : all(child, ...names))) ?? [];

export const first = (xml: Xml | undefined, name: string): Xml | undefined => all(xml, name)[0];

export type Relation = { id: string; type: string; path: string };

export async function relationsOf(zip: Zip, part: string): Promise<Relation[]> {
  const list = posix.join(posix.dirname(part), '_rels', `${posix.basename(part)}.rels`);
  if (!zip.has(list)) return [];
  return all(await xmlOf(zip, list), 'Relationship').map(({ attributes: { Id = '', Type = '', Target = '' } }) => ({
    id: Id,
    type: posix.basename(Type),
    path: posix.resolve('/', posix.dirname(part), Target).slice(1),
  }));
}

/** The part that an element points to with `r:id`. */
export function targetOf({ attributes, name }: Xml, relations: Relation[]): string {
  const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1];
  const target = relations.find((relation) => relation.id === id);
  if (!target) throw damaged(`a ${name} is missing`);
  return target.path;
}

/** Office wraps a file that has a password in its old container, which is no zip. */
async function isLocked({ tree, file }: Input): Promise<boolean> {
  const bytes = await tree.bytes(file.path, 200 * MB);
  return bytes.toString('hex', 0, 4) === 'd0cf11e0' && bytes.includes('EncryptedPackage', 0, 'utf16le');
}

/** Opens the file for `convert`, which is given its main part, and adds what its properties say. */
export async function* readPackage(
  input: Input,
  convert: (zip: Zip, main: string) => Promise<Draft>,
): AsyncGenerator<Draft> {
  const zip = await input.tree.zip(input.file.path).catch(async (error: unknown) => {
    throw (await isLocked(input).catch(() => false)) ? encrypted() : error;
  });
  try {
    const parts = await relationsOf(zip, '');
    const [main, core] = ['officeDocument', 'core-properties'].map(
      (name) => parts.find(({ type }) => type === name)?.path,
    );
    if (!main) throw damaged('it is a zip, but no Office file');
    const properties = core && zip.has(core) ? await xmlOf(zip, core) : undefined;
    const property = (name: string): string | undefined => first(properties, name)?.text;
    const draft = await convert(zip, main);
    yield {
      title: titleOf(draft.text, property('title')),
      saved: await dateOf(
        [property('modified'), property('created')].find((date) => date && !TEMPLATE_DATES.includes(date)),
      ),
      tags: property('keywords')?.split(/[,;]/),
      ...draft,
    };
  } finally {
    await zip.close();
  }
}
