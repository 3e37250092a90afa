import { MathJaxTexFont } from '@mathjax/mathjax-tex-font/js/svg.js';
import { liteAdaptor } from '@mathjax/src/js/adaptors/liteAdaptor.js';
import { RegisterHTMLHandler } from '@mathjax/src/js/handlers/html.js';
import '@mathjax/src/js/input/tex/ams/AmsConfiguration.js';
import { TeX } from '@mathjax/src/js/input/tex.js';
import { mathjax } from '@mathjax/src/js/mathjax.js';
import { SVG } from '@mathjax/src/js/output/svg.js';
import type { Drawing, Order } from './drawing.ts';

/** In pixels. TeX's letters are small for their size, so this is more than the text's. */
const EM = 15;
const LEAST_SCALE = 0.5;

const adaptor = liteAdaptor();
RegisterHTMLHandler(adaptor);
const input = new TeX({
  packages: ['base', 'ams'],
  formatError: (_: unknown, error: { message: string }) => {
    throw new Error(error.message);
  },
});
const output = new SVG({ fontCache: 'none', fontData: MathJaxTexFont, linebreaks: { inline: false } });
const page = mathjax.document('', { InputJax: input, OutputJax: output });

export function drawFormula({ kind, source, width: room, palette }: Order): Drawing {
  input.reset();
  // To TeX a per cent sign starts a comment, and the rest of the line would be lost.
  const markup = adaptor.innerHTML(page.convert(source.replace(/(?<!\\)%/g, '\\%'), { display: kind === 'formula' }));
  const box = /^<svg[^>]* viewBox="([^"]+)"/.exec(markup)?.[1];
  if (!box) throw new Error('it has a tag or a line break outside an environment such as aligned');
  const [, top = 0, across = 0, down = 0] = box.split(' ').map((units) => (Number(units) * EM) / 1000);
  const scale = Math.min(1, room / across, 700 / down);
  if (scale < LEAST_SCALE || across <= 0) throw new Error('it does not fit the page');
  const [width, height] = [across * scale, down * scale];
  const svg = markup
    .replace(
      /^<svg[^>]*>/,
      `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="${box}">`,
    )
    .replace(/ data-(?!frame|line)[\w-]+="[^"]*"/g, '')
    // The rules of an array take their look from a stylesheet that we do not have.
    .replace(/ data-(?:frame|line)="[^"]*"/g, ' stroke-width="70" fill="none"')
    .replaceAll('currentColor', palette.ink);
  return { svg, width, height, depth: (top + down) * scale, labels: [] };
}
