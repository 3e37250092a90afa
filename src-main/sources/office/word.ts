import { fromHtml } from 'hast-util-from-html';
import mammoth from 'mammoth';
import { relativeLink } from '../links.ts';
import { textOf } from '../text/decode.ts';
import { elementsIn, markdownOf, wordsIn } from '../text/from-html.ts';
import type { Reader } from '../tree.ts';
import { MAX_PART, readPackage } from './package.ts';

const styleMap = [
  "p[style-name='Title'] => h1.title:fresh",
  "p[style-name='Source Code'] => pre:separator('\\n')",
  "p[style-name='Preformatted Text'] => pre:separator('\\n')",
  "p[style-name='Quote'] => blockquote > p:fresh",
  // A table of contents would answer every question that names a heading.
  "p[style-name^='toc '] => !",
  "p[style-name^='Contents '] => !",
];

const convertImage = mammoth.images.imgElement(async () => ({ src: '' }));

export const readWord: Reader = (input) =>
  readPackage(input, async (zip) => {
    // Given the bytes, mammoth would unzip them itself, with no limit.
    const file = { exists: zip.has, read: (path: string) => textOf(zip, path, { limit: MAX_PART }) };
    const { value } = await mammoth.convertToHtml({ file } as never, {
      styleMap,
      convertImage,
      includeEmbeddedStyleMap: false,
    });
    const page = fromHtml(value, { fragment: true });
    const headings = elementsIn(page, /^h[1-6]$/);
    const title = headings.find(({ properties }) => properties.className);
    // Many people make a heading by setting a short line in bold.
    for (const block of headings.length > (title ? 1 : 0) ? [] : page.children) {
      if (block.type !== 'element' || block.tagName !== 'p') continue;
      const [only, ...others] = block.children;
      const isBold = only?.type === 'element' && only.tagName === 'strong' && others.length === 0;
      if (isBold && /^.{0,80}[^.!,;]$/.test(wordsIn(only).trim()))
        Object.assign(block, { tagName: 'h2', children: only.children });
    }
    // The arrows that lead back from footnotes.
    for (const link of elementsIn(page, /^a$/))
      if (/^#\w+note-ref-/.test(String(link.properties.href))) link.children = [];
    const named = title && { title: wordsIn(title) };
    const { text, hrefs } = markdownOf(page);
    return { text, ...named, links: hrefs.flatMap((href) => relativeLink(href, input.origin)) };
  });
