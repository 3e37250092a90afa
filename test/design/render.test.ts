import { readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect } from 'vitest';
import { systemFontsFor } from '../../src-main/brand/pdf/system-fonts.ts';
import type { Connection } from '../support/calls.ts';
import { test } from '../support/fixtures.ts';
import { describeWith } from '../support/parts.ts';
import { at, BLUE, GREEN, type Layer, PAGE, polygons, RED, rectangles, solid, uuid, writeDesign } from './support.ts';

const [WHITE_PIXEL, RED_PIXEL, GREEN_PIXEL, BLUE_PIXEL] = ['ffffff', 'ff0000', '00ff00', '0000ff'];

/** The image that the model would see, read in page coordinates. */
async function look({ client }: Connection, path: string, input = {}) {
  const { content, structuredContent }: any = await client.callTool({
    name: 'brings_render',
    arguments: { path, ...input },
  });
  expect(content.at(-1), content[0].text).toMatchObject({ type: 'image', mimeType: 'image/png' });
  expect(structuredContent).toBeUndefined();
  const result = JSON.parse(content[0].text);
  const { data, width, height } = PNG.sync.read(Buffer.from(content[1].data, 'base64'));
  expect(result).toMatchObject({ width, height });
  const colour = (x: number, y: number) => {
    const start =
      4 * (Math.floor((y - result.bounds.y) * result.scale) * width + Math.floor((x - result.bounds.x) * result.scale));
    return data.toString('hex', start, start + 3);
  };
  /** The first and last column with ink, between two heights. */
  const inkBetween = (top: number, bottom: number) => {
    const columns = Array.from({ length: width }, (_, i) => i + result.bounds.x);
    const inked = columns.filter((x) =>
      Array.from({ length: bottom - top }, (_, i) => colour(x, top + i)).some((c) => c !== WHITE_PIXEL),
    );
    return [inked[0], inked.at(-1)];
  };
  return { ...result, colour, inkBetween };
}

const square = (from: number, to: number) => [
  [from, from],
  [to, from],
  [to, to],
  [from, to],
];

test('shapes draw with their corners, strokes and fill rules', async ({ folder, connection }) => {
  const ring = polygons(square(0, 100), square(30, 70));
  const shuffled = polygons(square(0, 100));
  const [first, second, third, fourth] = shuffled.segments;
  shuffled.segments = [
    third,
    first,
    fourth,
    { ...second, startVertexId: second.endVertexId, endVertexId: second.startVertexId },
  ];
  const path = writeDesign(folder, [
    { type: 'rectangle', cornerRadii: [0, 50, 0, 0], stroke: { paint: BLUE, width: 10 } },
    { type: 'ellipse', transform: at(200, 0) },
    { type: 'path', transform: at(400, 0), network: ring, fillRule: 'evenodd' },
    { type: 'path', transform: at(600, 0), network: ring },
    { type: 'path', transform: at(800, 0), network: shuffled },
  ]);

  const { colour, bounds } = await look(connection, path);

  expect(bounds).toEqual({ x: -5, y: -5, width: 905, height: 110 });
  expect([colour(-3, -3), colour(50, 50), colour(98, 2), colour(102, 102)]).toEqual([
    BLUE_PIXEL,
    RED_PIXEL,
    WHITE_PIXEL,
    BLUE_PIXEL,
  ]);
  expect([colour(205, 5), colour(250, 50)]).toEqual([WHITE_PIXEL, RED_PIXEL]);
  expect([colour(410, 10), colour(450, 50), colour(650, 50)]).toEqual([RED_PIXEL, WHITE_PIXEL, RED_PIXEL]);
  expect([colour(850, 5), colour(895, 50), colour(850, 95), colour(805, 50)]).toEqual(Array(4).fill(RED_PIXEL));
});

test('clipping, group opacity, hiding and nested transforms all show', async ({ folder, connection }) => {
  const overflowing = [
    { type: 'rectangle', transform: at(50, 50) },
    { type: 'group', opacity: 0.5, transform: at(9000, 9000), children: rectangles(1) },
  ];
  const path = writeDesign(folder, [
    { type: 'frame', background: GREEN, clipChildren: true, children: overflowing },
    { type: 'frame', transform: at(200, 0), children: overflowing.slice(0, 1) },
    {
      type: 'group',
      transform: at(400, 0),
      opacity: 0.5,
      children: [{ type: 'rectangle' }, { type: 'rectangle', fill: BLUE }],
    },
    {
      type: 'group',
      transform: [0, 1, -1, 0, 700, 0],
      children: [{ type: 'group', transform: [2, 0, 0, 0.5, 0, 0], children: rectangles(1) }],
    },
    { type: 'group', visible: false, children: [{ type: 'rectangle', width: 5000 }] },
  ]);

  const { colour, bounds } = await look(connection, path);

  expect(bounds).toEqual({ x: 0, y: 0, width: 700, height: 200 });
  expect([colour(25, 25), colour(75, 75), colour(125, 125), colour(325, 125)]).toEqual([
    GREEN_PIXEL,
    RED_PIXEL,
    WHITE_PIXEL,
    RED_PIXEL,
  ]);
  expect(colour(450, 50)).toMatch(/^(7f7f|8080)ff$/);
  expect([colour(675, 190), colour(625, 50)]).toEqual([RED_PIXEL, WHITE_PIXEL]);
});

test('content that reaches far outside its clipping frames still draws', async ({ folder, connection }) => {
  const clipped = (...children: Layer[]): Layer => ({ type: 'frame', clipChildren: true, children });
  const farText = { type: 'text', opacity: 0.5, width: 5000, transform: at(-4950, 0) };
  const scrolled = { type: 'rectangle', height: 9000, transform: at(0, -8000) };
  const vast = {
    type: 'group',
    opacity: 0.999,
    children: [{ type: 'ellipse', width: 1e7, height: 1e7, transform: at(-5e6, -5e6) }],
  };

  for (const layer of [
    clipped(farText, ...rectangles(1)),
    clipped(clipped(clipped(clipped(scrolled)))),
    clipped(vast),
  ]) {
    const { colour } = await look(connection, writeDesign(folder, [layer]));
    expect([colour(5, 5), colour(95, 95)]).toEqual([RED_PIXEL, RED_PIXEL]);
  }
});

test('text is aligned, wrapped, and shown in full even where its stored box is too small', async ({
  folder,
  connection,
}) => {
  const text = (y: number, fields: object): Layer => ({
    type: 'text',
    transform: at(0, y),
    width: 200,
    height: 24,
    content: 'HH',
    ...fields,
  });
  const long = 'The quick brown fox jumps over the lazy dog';
  const path = writeDesign(folder, [
    text(0, {}),
    text(30, { horizontalAlign: 'center' }),
    text(60, { horizontalAlign: 'right' }),
    text(90, { content: long }),
    text(120, { content: long, layoutMode: 'fixedBox' }),
  ]);

  const { inkBetween, bounds, notes } = await look(connection, path);

  const near = (...values: number[]) => values.map((value) => expect.closeTo(value, -0.8));
  expect([inkBetween(0, 24), inkBetween(30, 54), inkBetween(60, 84)]).toEqual([
    near(1, 22),
    near(89, 110),
    near(177, 198),
  ]);
  expect(inkBetween(90, 114)).toEqual(near(0, bounds.width - 1));
  expect(bounds).toMatchObject({ width: expect.closeTo(338, -1), height: 168 });
  expect(inkBetween(120, 168)[1]).toBeLessThan(200);
  expect(notes).toEqual([expect.stringContaining('taller than its box')]);
});

test('Cyrillic and Greek are measured and drawn in Inter', async ({ folder, connection }) => {
  const path = writeDesign(folder, [{ type: 'text', content: 'Привет, γειά σου'.repeat(3), width: 1, height: 24 }]);

  const { inkBetween, bounds, notes } = await look(connection, path);

  expect(inkBetween(0, 24)[1]).toBeCloseTo(bounds.width - 1, -0.8);
  expect(notes).toEqual([]);
});

test('an image too detailed for a reply keeps its size and has its colours rounded', async ({ folder, connection }) => {
  const threads = Array.from({ length: 500 }, (_, i) => ({
    type: 'ellipse',
    width: 1200 - i,
    height: 700 + i,
    fill: null,
    stroke: { paint: solid((i % 7) / 7, (i % 11) / 11, (i % 13) / 13, 0.3), width: 1 },
  }));
  const path = writeDesign(folder, [...threads, ...rectangles(1)]);

  const { colour, scale, notes } = await look(connection, path);

  expect(notes).toEqual([expect.stringContaining('Colours are rounded')]);
  expect([scale, colour(50, 50), colour(1190, 1190)]).toEqual([1, RED_PIXEL, WHITE_PIXEL]);
});

test('small text keeps its letters in an overview with few words', async ({ folder, connection }) => {
  const path = writeDesign(folder, [
    { type: 'text', content: `W${' '.repeat(40)}W`, fontSize: 14, width: 300, height: 24 },
  ]);

  const { colour } = await look(connection, path, { scale: 0.25 });

  expect([4, 8, 12, 16, 20].map((y) => colour(100, y))).toEqual(Array(5).fill(WHITE_PIXEL));
  expect([4, 8, 12, 16, 20].some((y) => colour(6, y) !== WHITE_PIXEL)).toBe(true);
});

test('text too small to read still shows where it is', async ({ folder, connection }) => {
  const path = writeDesign(folder, [
    { type: 'text', content: 'H'.repeat(100), fontSize: 1.9, lineHeight: 4, width: 400, horizontalAlign: 'right' },
  ]);

  expect((await look(connection, path)).inkBetween(0, 4)).toEqual([expect.closeTo(259, -1), 399]);
});

test('markup and control characters in text and font names stay text', async ({ folder, connection }) => {
  const path = writeDesign(folder, [
    { type: 'text', content: '</text><script>&\u0000\ud83d', fontFamilies: ['"><image href="x', "a'b"] },
  ]);

  const { svg } = await connection.call('brings_render', { path, format: 'svg' });

  expect(svg).not.toMatch(/<script|<image/);
  expect((await look(connection, path)).notes).toEqual([expect.stringContaining('is drawn in Inter')]);
});

test('one node is drawn by itself, and far from the origin too', async ({ folder, connection }) => {
  const children = [
    { type: 'rectangle', width: 10, height: 10 },
    { type: 'rectangle', fill: BLUE },
  ];
  const path = writeDesign(folder, [{ type: 'frame', transform: at(1e9 + 1, 5), children }]);

  const { colour, ...result } = await look(connection, path, { nodeId: uuid(2), scale: 4 });

  expect(result).toMatchObject({ width: 40, height: 40, bounds: { x: 1e9 + 1, y: 5 } });
  expect([colour(1e9 + 1, 5), colour(1e9 + 10.9, 14.9)]).toEqual([RED_PIXEL, RED_PIXEL]);
});

test('a huge page is shrunk for the model, an empty one says so, and the deepest nesting draws', async ({
  folder,
  connection,
}) => {
  const nest = (levels: number): Layer => ({
    type: 'frame',
    background: RED,
    clipChildren: true,
    width: 20,
    height: 20,
    children: levels > 1 ? [nest(levels - 1)] : [],
  });
  const huge = writeDesign(folder, [{ type: 'ellipse', width: 1e7, height: 1e6 }], 'huge.json');

  expect(await look(connection, huge)).toMatchObject({ width: 1568, height: 157 });
  expect((await connection.fail('brings_render', { path: huge, outputPath: 'huge.png', scale: 1 })).code).toBe(
    'render.too-large',
  );
  expect((await look(connection, writeDesign(folder, []))).notes).toEqual(['There is nothing visible to draw.']);
  expect((await look(connection, writeDesign(folder, [nest(256)]))).colour(10, 10)).toBe(RED_PIXEL);
});

test('a picture is saved in the format of its name, and replaces a file only on request', async ({
  folder,
  call,
  fail,
}) => {
  const path = writeDesign(folder, [{ type: 'ellipse' }]);

  await call('brings_render', { path, outputPath: 'out/a.png' });
  await call('brings_render', { path, outputPath: 'out/a.SVG' });
  expect((await fail('brings_render', { path, outputPath: 'out/a.png' })).code).toBe('file.exists');
  expect((await fail('brings_render', { path, outputPath: path, overwrite: true })).text).toContain('must end in');
  const { outputPath } = await call('brings_render', { path, outputPath: 'out/a.png', scale: 2, overwrite: true });

  const png = PNG.sync.read(readFileSync(outputPath));
  expect([png.width, png.data[3]]).toEqual([200, 0]);
  expect(readFileSync(join(folder, 'out/a.SVG'), 'utf8')).toMatch(/^<svg .*<ellipse /s);
});

test('a replaced picture keeps its mode, and the design itself is never replaced', async ({ folder, call, fail }) => {
  const path = writeDesign(folder, rectangles(1), 'design.svg');
  const design = readFileSync(path);
  const outputPath = join(folder, 'private.svg');
  writeFileSync(outputPath, '', { mode: 0o600 });
  const { mode } = statSync(outputPath);
  symlinkSync(folder, join(folder, 'alias'), 'junction');

  await call('brings_render', { path, outputPath, overwrite: true });
  const refusal = await fail('brings_render', { path, outputPath: 'alias/design.svg', overwrite: true });

  expect(readFileSync(outputPath, 'utf8')).toContain('<svg');
  expect(statSync(outputPath).mode).toBe(mode);
  expect(refusal.message).toContain('the design itself');
  expect(readFileSync(path)).toEqual(design);
});

test('a picture asked for during a large one survives the end of that worker', async ({ folder, call }) => {
  const path = writeDesign(folder, rectangles(1));

  const pictures = await Promise.all(
    [23, 1].map((scale) => call('brings_render', { path, scale, outputPath: `${scale}.png` })),
  );

  expect(pictures.map(({ width }) => width)).toEqual([2300, 100]);
});

test('the window sees pages, pictures and changes without a call being logged', async ({ folder, host }) => {
  const path = writeDesign(folder, rectangles(1));
  const design = await host.group('design');
  const stamp = design.stamp(path);

  expect(await design.outline(path)).toEqual({
    name: 'Test',
    revision: 0,
    pageId: PAGE,
    frames: [],
    pages: [{ id: PAGE, name: 'Page 1', nodes: 1 }],
  });
  expect(String((await design.picture(path, { format: 'svg' }, {})).bytes)).toContain('#ff0000');
  expect(design.stamp(path)).toBe(stamp);
  expect(design.stamp(writeDesign(folder, rectangles(2)))).not.toBe(stamp);
  expect(await (await host.activity.calls()).recent(1)).toEqual([]);
});

describeWith('a Japanese font', systemFontsFor([0x4e00], new Set()).length, 'scripts that Inter lacks', () => {
  test('are drawn with an installed font', async ({ folder, connection }) => {
    const path = writeDesign(folder, [{ type: 'text', content: '一', fontSize: 100, lineHeight: 100 }]);

    const { inkBetween, notes } = await look(connection, path);

    // This character is one level stroke, where a missing one would be a tall box.
    expect([inkBetween(0, 35)[0], inkBetween(35, 65)[1]]).toEqual([undefined, expect.closeTo(95, -1)]);
    expect(notes).toEqual([expect.stringContaining('Inter lacks 一')]);
  });
});
