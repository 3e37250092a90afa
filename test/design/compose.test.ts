import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect } from 'vitest';
import { jsonBytes, REPLY_BUDGET } from '../../src-main/base/budget.ts';
import { FAMILY, ownFont } from '../brand/kit-support.ts';
import { connectStdio } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { HERO, PHONE } from './screens.ts';
import { editor, RED, solid, uuid, writeDesign } from './support.ts';

const nodesIn = (path: string) => JSON.parse(readFileSync(path, 'utf8')).nodes;
const byName = ({ nodes }) => Object.fromEntries(nodes.map(({ name, id, bounds }) => [name, { id, ...bounds }]));
const frame = (fields: object, ...children: object[]) => ({ type: 'frame', ...fields, children });
const text = (words: string, fields: object = {}) => ({ type: 'text', text: words, ...fields });
const LONG = 'A sentence that is far too long to fit on one line of a narrow screen.';

test('a hero and a phone screen each take one call, side by side, and one undo', async ({ folder, home }) => {
  const server = await connectStdio({ command: 'brings-mcp', env: { FRAME_HOME: home } });
  await server.client.listTools();
  const path = writeDesign(folder, []);
  const { edit } = editor(server, path);

  const hero = await edit('compose', { tree: HERO });
  const heroAlone = nodesIn(path);
  const phone = await edit('compose', { tree: PHONE });

  expect([hero.warnings, phone.warnings, phone.revision]).toEqual([[], [], { before: 1, after: 2 }]);
  const { Headline, Subtitle } = byName(hero);
  expect([Headline.height, Subtitle.y]).toEqual([2 * 59, Headline.y + Headline.height + 24]);
  expect(byName(phone).Invoices).toMatchObject({ x: 1280, y: 0, width: 375, height: 780 });
  expect((await server.call('brings_render', { path, nodeId: phone.nodes[0].id })).notes).toEqual([]);
  await edit('undo');
  expect(nodesIn(path)).toEqual(heroAlone);
});

test('in a row, growing cards are equally wide, long text wraps and labels stay whole', async ({
  folder,
  connection,
}) => {
  const cards = frame(
    { direction: 'row', gap: 10 },
    frame({ name: 'A', grow: 1 }, text('Hi')),
    frame({ name: 'B', grow: 1 }, text(LONG)),
  );
  const banner = frame(
    { direction: 'row', align: 'start' },
    text(LONG, { name: 'Long' }),
    frame({ padding: 8 }, text('Get started', { name: 'Label' })),
  );

  const result = await editor(connection, writeDesign(folder, [])).edit('compose', {
    tree: frame({ width: 330, padding: 10 }, cards, banner),
  });

  const { A, B, Long, Label } = byName(result);
  expect([A.width, B.width, A.height, Label.height, result.warnings]).toEqual([150, 150, B.height, 24, []]);
  expect(Long.height).toBeGreaterThan(24);
});

test("colours come from the caller's brand kit, and an unknown one lists them", async ({ folder, connect }) => {
  mkdirSync(join(folder, 'kit'));
  writeFileSync(join(folder, 'kit', 'brand.css'), ':root { --Brand-Red: rgb(255 0 0); --accent: var(--Brand-Red); }');
  const path = writeDesign(folder, []);
  const { edit, refused } = editor(await connect({ FRAME_BRAND_DIR: join(folder, 'kit') }), path);

  await edit('compose', {
    tree: frame({ fill: 'accent' }, { type: 'ellipse', fill: 'brand-red' }, text('x', { fill: '#FFF' })),
  });

  expect(nodesIn(path)).toMatchObject([{ background: RED }, { fill: RED }, { fill: solid(1, 1, 1) }]);
  expect(await refused('compose', { tree: frame({}, text('x', { fill: 'acent' })) })).toMatchObject({
    code: 'colour.unknown',
    path: '/tree/children/0/fill',
    fix: expect.stringMatching(/accent.*brand-red/),
  });
});

test("text is set, measured and drawn in the brand's font", async ({ folder, connect }) => {
  mkdirSync(join(folder, 'kit'));
  writeFileSync(join(folder, 'kit', 'own.ttf'), ownFont());
  writeFileSync(
    join(folder, 'kit', 'brand.css'),
    '@font-face { font-family: Display; src: url(own.ttf); } :root { --font-heading: Display; }',
  );
  const path = writeDesign(folder, []);
  const user = await connect({ FRAME_BRAND_DIR: join(folder, 'kit') });
  const tree = frame({ align: 'start' }, text('iiiiiiiiii', { fontSize: 50 }), text('Body'));
  await editor(user, path).edit('compose', { tree });

  // Every letter of this font is 0.6 em wide, where Inter's i is under 0.3.
  const [, heading, body] = nodesIn(path);
  expect([heading.fontFamilies, body.fontFamilies]).toEqual([[FAMILY, 'Inter'], ['Inter']]);
  expect(Math.abs(heading.width - 300)).toBeLessThanOrEqual(1);
  const outputPath = join(folder, 'heading.png');
  expect((await user.call('brings_render', { path, nodeId: heading.id, outputPath })).notes).toEqual([]);
  const { data, width } = PNG.sync.read(readFileSync(outputPath));
  expect(data.some((alpha, at) => at % 4 === 3 && alpha > 0 && (at >> 2) % width > 270)).toBe(true);

  const lost = await connect({ FRAME_BRAND_DIR: join(folder, 'gone') });
  const { notes } = await lost.call('brings_render', { path, outputPath: join(folder, 'plain.png') });
  expect(notes).toEqual([expect.stringContaining(`${FAMILY} is drawn in Inter`)]);
});

test('a font that a PNG cannot show is left out, and the reply says so', async ({ folder, connect }) => {
  mkdirSync(join(folder, 'kit'));
  writeFileSync(join(folder, 'kit', 'own.woff'), ownFont());
  const path = writeDesign(folder, []);
  const { edit } = editor(await connect({ FRAME_BRAND_DIR: join(folder, 'kit') }), path);
  expect((await edit('compose', { tree: text('Hello') })).warnings).toMatchObject([{ code: 'text.font' }]);
  expect(nodesIn(path)[0].fontFamilies).toEqual(['Inter']);
});

test('a picture names a text that an edit has made taller than its box', async ({ folder, connection }) => {
  const path = writeDesign(folder, []);
  const { edit } = editor(connection, path);
  const { Title } = byName(await edit('compose', { tree: frame({}, text('Short', { name: 'Title', width: 120 })) }));
  await edit('set_node_properties', { nodeId: Title.id, content: LONG });
  const { notes } = await connection.call('brings_render', { path, format: 'svg' });
  expect(notes).toEqual([expect.stringMatching(/taller than its box.*"Title"/)]);
});

test('a colour may be written as in CSS, and text on the accent has a name', async ({ folder, connection }) => {
  const path = writeDesign(folder, []);
  const fills = ['white', 'rgb(255, 0, 0)', 'on-accent'];

  await editor(connection, path).edit('compose', { tree: frame({}, ...fills.map((fill) => text('x', { fill }))) });

  expect(nodesIn(path).slice(1)).toMatchObject(
    [solid(1, 1, 1), solid(1, 0, 0), solid(1, 1, 1)].map((fill) => ({ fill })),
  );
});

test('overflow and poor contrast are warned of, also against frames that were there before', async ({
  folder,
  connection,
}) => {
  const { edit } = editor(connection, writeDesign(folder, [{ type: 'frame', background: solid(0, 0, 0) }]));
  const warned = async (tree: object, more = {}) =>
    (await edit('compose', { tree, dryRun: true, ...more })).warnings.map(({ code, path }) => `${code} ${path}`);

  expect(await warned(frame({ width: 200, height: 30 }, text(LONG)))).toEqual(['text.overflow /tree/children/0']);
  expect(await warned(text(LONG, { width: 200, height: 24 }))).toEqual(['text.overflow /tree']);
  expect(await warned(text('Internationalisation', { width: 60 }))).toEqual(['text.overflow /tree']);
  expect(await warned(text('設計'.repeat(20), { width: 60 }))).toEqual([]);
  expect(await warned(frame({ width: 50, padding: 10 }, { type: 'ellipse' }))).toEqual([
    'layout.overflow /tree/children/0',
  ]);
  expect(await warned(frame({ fill: 'accent' }, text('a'), text('b')))).toEqual(['text.contrast /tree/children/0']);
  expect(await warned(frame({ opacity: 0.2 }, text('Faint')))).toEqual(['text.contrast /tree/children/0']);
  expect(await warned(text('Large', { fill: '#888888', fontSize: 32 }))).toEqual([]);
  expect(await warned(text('Small', { fill: '#888888' }))).toEqual(['text.contrast /tree']);
  expect(await warned(text('Dark'), { parentId: uuid(1) })).toEqual(['text.contrast /tree']);
});

test('a subtree is replaced in its place and under its id, unless part of it is locked', async ({
  folder,
  connection,
}) => {
  const path = writeDesign(folder, []);
  const { edit, refused } = editor(connection, path);
  const { List, Balance, Invoices } = byName(await edit('compose', { tree: PHONE, x: 40, y: 50 }));
  const before = nodesIn(path);

  const emptied = await edit('compose', { replaceId: List.id, tree: frame({ name: 'List' }, text('Nothing is due')) });
  expect(byName(emptied).List).toEqual({ ...List, height: 24 });
  expect(JSON.stringify(nodesIn(path))).not.toContain('Harbour');
  const grown = await edit('compose', { replaceId: Balance.id, tree: text(LONG.repeat(9)) });
  expect(grown.warnings).toMatchObject([{ message: expect.stringContaining('neighbours have not moved') }]);
  await edit('undo', { steps: 2 });
  expect(nodesIn(path)).toEqual(before);

  expect(byName(await edit('compose', { replaceId: Invoices.id, tree: PHONE })).Invoices).toEqual(Invoices);
  expect(nodesIn(path)).toHaveLength(before.length);
  await edit('set_node_properties', { nodeId: nodesIn(path).at(-1).id, locked: true });
  expect((await refused('compose', { replaceId: Invoices.id, tree: PHONE })).code).toBe('node.locked');
});

test('a mistake deep in a tree is named, and values sent as strings are understood', async ({ folder, connection }) => {
  const { edit, refused } = editor(connection, writeDesign(folder, []));
  const refusal = async (child: object) => (await refused('compose', { tree: frame({}, frame({}, child)) })).text;

  expect(await refusal({ type: 'text', content: 'x' })).toContain('tree.children.0.children.0.content');
  expect(await refusal({ type: 'text', content: 'x' })).not.toContain('expectedRevision');
  expect(await refusal({ type: 'rectangle', text: 'x' })).toContain('a rectangle has no text');
  expect(await refusal({ type: 'frame', gap: -1 })).toContain('gap: must be from 0');
  const tree = JSON.stringify(frame({ padding: '8' }, { type: 'ellipse', width: '20', name: null }));
  expect((await edit('compose', { tree })).nodes[0].bounds).toMatchObject({ width: 36, height: 36 });
});

test('the largest and deepest trees are composed within the reply budget, and larger ones refused', async ({
  folder,
  connection,
}) => {
  const { edit, refused } = editor(connection, writeDesign(folder, []));
  const nest = (levels: number): object =>
    levels === 1
      ? text(LONG)
      : frame({ direction: levels % 2 ? 'row' : 'column', padding: [1, 1], grow: 1 }, text(LONG), nest(levels - 1));
  const many = (count: number) =>
    frame({}, ...Array.from({ length: count - 1 }, (_, i) => text('Two\nlines', { name: `Row ${i}`, height: 5 })));

  await edit('compose', { tree: { ...nest(15), width: 4000 } });
  const large = await edit('compose', { tree: many(2000) });

  expect(jsonBytes(large)).toBeLessThan(REPLY_BUDGET);
  expect([large.nodes.length + large.omittedNodes, large.warnings.length + large.omittedWarnings]).toEqual([
    2000, 1999,
  ]);
  for (const tree of [nest(16), many(2001), many(50_000), text('x'.repeat(100_001))])
    expect((await refused('compose', { tree })).text).toContain('at most 15 levels, 2000 nodes and 100000 characters');
});

test('creating text gives the bounds that it shows in, and stores the box that it always did', async ({
  folder,
  connection,
}) => {
  const path = writeDesign(folder, [{ type: 'frame', transform: [2, 0, 0, 2, 100, 0] }]);
  const { edit } = editor(connection, path);

  const plain = await edit('create_text', { x: 5, y: 5, content: `${LONG}\nMore`, parentId: uuid(1) });
  await edit('create_text', { x: 0, y: 0, content: LONG, fitText: true });

  const [, stored, fitted] = nodesIn(path);
  expect(plain.bounds).toEqual({ x: 110, y: 10, width: 2 * fitted.width, height: 96 });
  expect(stored).toMatchObject({ width: 160, height: 24 });
});

test('the two tools add little to the list', async ({ client }) => {
  const added = (await client.listTools()).tools.filter(({ name }) => /^brings_(compose|batch)$/.test(name));

  expect(added).toHaveLength(2);
  expect(jsonBytes(added)).toBeLessThanOrEqual(2_600);
});
