import { counted } from '../../base/counted.ts';
import { damaged } from '../problems.ts';
import { type Piece, paged } from '../text/pages.ts';
import { heading, paragraph, table } from '../text/write.ts';
import type { Reader, Zip } from '../tree.ts';
import { all, first, type Relation, readPackage, relationsOf, targetOf, type Xml, xmlOf } from './package.ts';

const FURNITURE = /^(?:sldNum|ftr|hdr|dt|sldImg)$/;

const lineOf = (line: Xml): string =>
  all(line, 't', 'br')
    .map(({ name, text }) => (name === 'br' ? ' ' : text))
    .join('');
const wordsOf = (xml: Xml | undefined): string => all(xml, 'p').map(lineOf).join(' ').trim();

/** A placeholder that names no type holds the slide's body. */
function roleOf(shape: Xml): string {
  const placeholder = first(shape, 'ph');
  return placeholder ? (placeholder.attributes.type ?? 'body') : '';
}

function textOf(shape: Xml, bulleted: boolean): string {
  let [text, depth] = ['', -1];
  for (const line of all(shape, 'p')) {
    const words = paragraph(lineOf(line));
    if (!words) continue;
    const isItem = !first(line, 'buNone') && (bulleted || all(line, 'buChar', 'buAutoNum').length > 0);
    const joiner = isItem && depth >= 0 ? '\n' : '\n\n';
    depth = isItem ? Math.min(Math.abs(Number(first(line, 'pPr')?.attributes.lvl)) || 0, depth + 1) : -1;
    text += `${joiner}${isItem ? `${'  '.repeat(depth)}- ` : ''}${words}`;
  }
  return text.trim();
}

/** A chart keeps a copy of the figures that it draws. */
function chartOf(chart: Xml): string {
  const pointsOf = (xml?: Xml): Map<unknown, string> =>
    new Map(all(xml, 'pt').map((point) => [point.attributes.idx, first(point, 'v')?.text ?? '']));
  const series = all(chart, 'ser');
  const values = series.map((one) => pointsOf(first(one, 'val')));
  const rows = Array.from(pointsOf(first(series[0], 'cat')), ([at, name]) => [
    name,
    ...values.map((points) => points.get(at) ?? ''),
  ]);
  const names = series.map((one) => first(first(one, 'tx'), 'v')?.text ?? '');
  return `${paragraph(wordsOf(first(chart, 'title')))}\n\n${table([['', ...names], ...rows])}`.trim();
}

async function blocksOf(zip: Zip, shapes: Xml[], relations: Relation[]): Promise<string[]> {
  const blocks = shapes.map((shape) =>
    shape.name === 'tbl'
      ? table(all(shape, 'tr').map((row) => all(row, 'tc').map(wordsOf)))
      : textOf(shape, /^(?:body|obj)$/.test(roleOf(shape))),
  );
  const partsOf = (wanted: string): Promise<Xml[]> =>
    Promise.all(
      relations
        .filter(({ type, path }) => type === wanted && zip.has(path))
        .slice(0, 20)
        .map(({ path }) => xmlOf(zip, path)),
    );
  blocks.push(
    ...(await partsOf('chart')).map(chartOf),
    ...(await partsOf('diagramData')).map((diagram) => textOf(diagram, true)),
  );
  const notes = (await partsOf('notesSlide'))
    .flatMap((page) => all(page, 'sp'))
    .filter((shape) => !FURNITURE.test(roleOf(shape)));
  const spoken = notes.map((shape) => textOf(shape, false)).filter(Boolean);
  return spoken.length > 0 ? [...blocks, heading(3, 'Speaker notes'), ...spoken] : blocks;
}

export const readSlides: Reader = (input) =>
  readPackage(input, async (zip, main) => {
    const deck = await relationsOf(zip, main);
    const presentation = first(await xmlOf(zip, main), 'presentation');
    if (!presentation) throw damaged('it is no presentation');
    const pieces: Piece[] = [];
    let hidden = 0;
    for (const [at, listed] of all(first(presentation, 'sldIdLst'), 'sldId').entries()) {
      const path = targetOf(listed, deck);
      const slide = first(await xmlOf(zip, path), 'sld');
      if (/^(?:0|false)$/.test(slide?.attributes.show ?? '')) {
        hidden++;
        continue;
      }
      const shapes = all(slide, 'sp', 'tbl').filter((shape) => !FURNITURE.test(roleOf(shape)));
      const title = shapes.find((shape) => /^(?:title|ctrTitle)$/.test(roleOf(shape)));
      const blocks = await blocksOf(
        zip,
        shapes.filter((shape) => shape !== title),
        await relationsOf(zip, path),
      );
      const name = wordsOf(title);
      if (!name && !blocks.some(Boolean)) continue;
      const top = heading(at === 0 && name ? 1 : 2, name || `Slide ${at + 1}`);
      pieces.push(...[top, ...blocks].map((text) => ({ page: at + 1, text })));
    }
    return { ...paged(pieces), warnings: hidden > 0 ? [`Left out: ${counted(hidden, 'hidden slide')}.`] : [] };
  });
