import { fromHtml } from 'hast-util-from-html';
import { relativeLink } from '../links.ts';
import { MB } from '../problems.ts';
import type { Draft } from '../shapes.ts';
import { dateOf } from '../text/dates.ts';
import { textOf } from '../text/decode.ts';
import { elementsIn, markdownOf, wordsIn } from '../text/from-html.ts';
import { leadingTitle } from '../text/syntax.ts';
import type { Input } from '../tree.ts';

const DATES = [
  'date',
  'article:modified_time',
  'dcterms.modified',
  'changed',
  'article:published_time',
  'dcterms.created',
  'created',
];

export async function* readHtml({ tree, file, origin }: Input): AsyncGenerator<Draft> {
  const page = fromHtml(await textOf(tree, file.path, { limit: 20 * MB, html: true }));
  const meta = new Map(
    elementsIn(page, /^meta$/).map(({ properties: { name, property, content } }) => [
      String(name ?? property).toLowerCase(),
      String(content ?? ''),
    ]),
  );
  const [title] = elementsIn(page, /^head$/)
    .flatMap((head) => elementsIn(head, /^title$/))
    .map(wordsIn);
  const { text, hrefs } = markdownOf(elementsIn(page, /^main$/).find(({ properties }) => !properties.hidden) ?? page);
  yield {
    text,
    title: leadingTitle(text) ?? title,
    date: await dateOf(DATES.map((name) => meta.get(name)).find(Boolean)),
    tags: meta.get('keywords')?.split(','),
    links: hrefs.flatMap((href) => relativeLink(href, origin)),
  };
}
