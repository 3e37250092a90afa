import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { jsonBytes, REPLY_BUDGET } from '../../src-main/base/budget.ts';
import type { Connection } from '../support/calls.ts';
import { connectStdio } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { at, documentOf, editor, type Layer, PAGE, RED, rectangles, saved, uuid, writeDesign } from './support.ts';

const origin = { x: 0, y: 0 };
const read = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

async function everyReply({ call }: Connection, input: object) {
  const replies = [await call('brings_list_nodes', input)];
  while (replies.at(-1).nextCursor)
    replies.push(await call('brings_list_nodes', { ...input, cursor: replies.at(-1).nextCursor }));
  for (const reply of replies) expect(jsonBytes(reply)).toBeLessThan(REPLY_BUDGET);
  return replies;
}

test('an agent goes from nothing to a picture through brings-mcp, within the output schemas', async ({
  folder,
  home,
}) => {
  const server = await connectStdio({ command: 'brings-mcp', env: { FRAME_HOME: home }, cwd: folder });
  await server.client.listTools();
  const path = 'drafts/Sign in.brings.json';
  const { edit, refused } = editor(server, path);

  const { name, pageId } = await server.call('brings_create_document', { path });
  const [card] = (
    await edit('create_frame', { x: 10, y: 20, name: 'Card', background: '#ff0000', strokeColor: null, strokeWidth: 0 })
  ).generatedNodeIds;
  await edit('create_ellipse', { x: 5, y: 5, parentId: card, name: 'Avatar', opacity: 0.5 });
  await edit('edit_page', { action: 'add' });
  await edit('undo');

  expect(name).toBe('Sign in');
  expect(await server.call('brings_list_nodes', { path })).toMatchObject({
    revision: 4,
    pages: [{ id: pageId, name: 'Page 1', nodes: 2 }],
    nodes: [
      { id: card, name: 'Card', type: 'frame', depth: 0, children: 1 },
      { name: 'Avatar', parentId: card, pageId, depth: 1, bounds: { x: 15, y: 25, width: 120, height: 80 } },
    ],
  });
  expect(read(join(folder, path)).nodes).toMatchObject([{ background: RED, stroke: null }, { opacity: 0.5 }]);
  expect(await server.call('brings_render', { path })).toMatchObject({ width: 400, height: 300 });
  expect((await server.fail('brings_render', { path, nodeId: uuid(9) })).code).toBe('node.not-found');
  expect((await refused('undo', { steps: 9 })).message).toContain('last 2');
});

test('a new document never replaces a file, an empty one, or the target of a link', async ({ folder, fail }) => {
  writeFileSync(join(folder, 'empty.json'), '');
  symlinkSync(join(folder, 'elsewhere'), join(folder, 'link.json'));

  for (const path of [writeDesign(folder, rectangles(1)), 'empty.json', 'link.json']) {
    expect((await fail('brings_create_document', { path })).code).toBe('document.exists');
  }
  expect(read(join(folder, 'design.json')).nodes).toHaveLength(1);
});

test('a new document is among the recent files before its first edit', async ({ call, host }) => {
  const { file } = await call('brings_create_document', { path: 'new.json' });

  expect(await (await host.group('design')).recentFiles()).toMatchObject([{ path: file }]);
});

test('the added tools take numbers sent as strings', async ({ folder, call }) => {
  const path = writeDesign(folder, []);

  expect((await call('brings_create_ellipse', { path, expectedRevision: '0', x: '1', y: '2', pageId: null })).ok).toBe(
    true,
  );
});

test('a client that holds to the listed string type can still say null', async ({ folder, connection }) => {
  const { edit, node } = editor(connection, writeDesign(folder, [{ type: 'frame', children: rectangles(1) }]));

  await edit('move_nodes', { nodeIds: [uuid(2)], parentId: 'null', index: 0 });
  await edit('set_node_properties', { nodeId: uuid(2), fill: 'null' });

  expect(await node(uuid(2))).toMatchObject({ parentId: null, fill: null });
});

test('a small rectangle gets corners that fit', async ({ folder, connection }) => {
  const { edit, node } = editor(connection, writeDesign(folder, []));

  await edit('create_rectangle', { id: uuid(1), ...origin, width: 300, height: 1 });

  expect((await node(uuid(1))).cornerRadii).toEqual([0.5, 0.5, 0.5, 0.5]);
});

test('text is sized to its content only on request', async ({ folder, connection }) => {
  const { edit, node, refused } = editor(connection, writeDesign(folder, rectangles(1)));
  const content = 'The quick brown fox jumps over the lazy dog';

  await edit('create_text', { id: uuid(2), ...origin, content });
  expect(await node(uuid(2))).toMatchObject({ width: 160, height: 24 });
  await edit('set_node_properties', { nodeId: uuid(2), content: `${content}\r\nagain`, fitText: true });
  expect(await node(uuid(2))).toMatchObject({ width: expect.closeTo(338, -1), height: 48 });
  await edit('create_text', { id: uuid(3), ...origin, content, width: 200, fontSize: 20, fitText: true });
  expect(await node(uuid(3))).toMatchObject({ layoutMode: 'fixedBox', width: 200, lineHeight: 30, height: 90 });
  expect((await refused('set_node_properties', { nodeId: uuid(1), fitText: true })).path).toBe('/patch/fitText');
});

test('rotation is clockwise, about the centre unless an origin is given, and exact in quarter turns', async ({
  folder,
  connection,
}) => {
  const { edit, node, refused } = editor(
    connection,
    writeDesign(folder, [{ type: 'rectangle', width: 200, transform: at(10, 10) }]),
  );
  const nodeIds = [uuid(1)];

  await edit('transform_nodes', { nodeIds, rotate: 90 });
  expect((await node(uuid(1))).bounds).toEqual({ x: 60, y: -40, width: 100, height: 200 });
  await edit('transform_nodes', { nodeIds, rotate: -90, originX: 160, originY: -40, translateX: 1, translateY: 2 });
  expect(JSON.stringify((await node(uuid(1))).transform)).toBe('[1,0,0,1,161,-38]');
  expect(
    (await refused('transform_nodes', { nodeIds, translateX: 1, translateY: 1, originX: 0, originY: 0 })).text,
  ).toContain('-32602');
});

test('ungrouping can keep the look, and otherwise says that it did not', async ({ folder, connection }) => {
  const layers = [{ type: 'group', opacity: 0.5, visible: false, children: [{ type: 'ellipse', opacity: 0.5 }] }];
  const { edit, node } = editor(connection, writeDesign(folder, layers));

  expect((await edit('ungroup_node', { nodeId: uuid(1), dryRun: true })).notes[0]).toContain('keepAppearance');
  await edit('ungroup_node', { nodeId: uuid(1), keepAppearance: true });

  expect(await node(uuid(2))).toMatchObject({ opacity: 0.25, visible: false });
});

test('with allowNoChange a harmless edit succeeds and saves nothing', async ({ folder, connection }) => {
  const path = writeDesign(folder, rectangles(1));

  const result = await editor(connection, path).edit('set_node_properties', {
    nodeId: uuid(1),
    opacity: 1,
    allowNoChange: true,
  });

  expect(result).toMatchObject({ revision: { before: 0, after: 0 }, affectedNodeIds: [] });
  expect(read(path).revision).toBe(0);
});

test('pages are added, renamed and activated', async ({ folder, connection }) => {
  const path = writeDesign(folder, rectangles(1));
  const { edit, refused } = editor(connection, path);

  const { pageId } = await edit('edit_page', { action: 'add' });
  await edit('edit_page', { action: 'rename', name: 'Cover' });
  await edit('edit_page', { action: 'activate', pageId });

  expect(read(path)).toMatchObject({
    pageOrder: [PAGE, pageId],
    activePageId: pageId,
    pages: [{ name: 'Cover' }, { name: 'Page 2' }],
  });
  expect((await refused('delete_nodes', { nodeIds: [uuid(1)] })).fix).toContain(PAGE);
  expect((await refused('edit_page', { action: 'add', pageId: uuid(1) })).code).toBe('id.duplicate');
  expect((await refused('edit_page', { action: 'rename', name: 'n'.repeat(1025) })).code).toBe('string.length');
});

test('undo walks back one edit at a time, around new edits, and raises the revision', async ({
  folder,
  connection,
}) => {
  const layers = [{ type: 'group', children: rectangles(2) }];
  const path = writeDesign(folder, layers);
  const { edit, refused } = editor(connection, path);
  await edit('transform_nodes', { nodeIds: [uuid(1)], rotate: 30 });
  await edit('delete_nodes', { nodeIds: [uuid(2), uuid(3)] });

  await edit('undo', { dryRun: true });
  expect((await refused('undo', { expectedRevision: 1 })).code).toBe('document.revision-conflict');
  expect((await edit('undo')).affectedNodeIds).toEqual([uuid(1), uuid(2), uuid(3)]);
  await edit('create_frame', origin);
  await edit('undo');
  await edit('undo');

  expect(readFileSync(path, 'utf8')).toBe(saved({ ...documentOf(layers), revision: 6 }));
  expect((await refused('undo')).code).toBe('undo.unavailable');
});

test.for([1, 2])(
  "undo never discards another program's work, saved as revision %i",
  async (revision, { folder, connection }) => {
    const path = writeDesign(folder, []);
    await editor(connection, path).edit('create_frame', origin);
    const theirs = saved({ ...read(path), revision }).replace('"Frame"', '"Theirs"');
    writeFileSync(path, theirs);

    expect((await editor(connection, path, revision).refused('undo')).message).toContain('Another program');
    expect(readFileSync(path, 'utf8')).toBe(theirs);
  },
);

test('undo does not reach into edits that were dropped by restoring an earlier copy', async ({
  folder,
  connection,
}) => {
  const path = writeDesign(folder, rectangles(1));
  const earlier = readFileSync(path);
  const dropped = editor(connection, path);
  await dropped.edit('create_frame', { ...origin, id: uuid(2) });
  await dropped.edit('delete_nodes', { nodeIds: [uuid(2)] });
  writeFileSync(path, earlier);
  const { edit, refused } = editor(connection, path);
  await edit('create_ellipse', origin);
  await edit('undo');

  expect((await refused('undo')).code).toBe('undo.unavailable');
  expect(read(path).nodes).toHaveLength(1);
});

test('large edits are undone, together and one by one', async ({ folder, connection }) => {
  const path = writeDesign(folder, [{ type: 'text' }]);
  const { edit, refused } = editor(connection, path);
  for (const letter of 'äöüßé') await edit('set_node_properties', { nodeId: uuid(1), content: letter.repeat(50_000) });

  await edit('undo', { steps: 3 });
  expect(read(path).nodes[0].content).toBe('ö'.repeat(50_000));
  await edit('undo');
  await edit('undo');

  expect(read(path).nodes[0].content).toBe('Text');
  expect((await refused('undo')).message).toBe('There is no edit to undo.');
});

test('bounds are in page space, through nested transforms', async ({ folder, call }) => {
  const turned = [Math.SQRT1_2, Math.SQRT1_2, -Math.SQRT1_2, Math.SQRT1_2, 0, 0];
  const children = [
    { type: 'ellipse', transform: turned },
    { type: 'rectangle', transform: at(100, 0) },
  ];
  const path = writeDesign(folder, [
    { type: 'frame', transform: [2, 0, 0, 2, 1000, 0], children: [{ type: 'group', children }] },
  ]);

  const { nodes } = await call('brings_list_nodes', { path, nodeId: uuid(2) });

  expect(nodes.map(({ bounds }: any) => Object.values<number>(bounds).map(Math.round))).toEqual([
    [900, 0, 500, 241],
    [900, 41, 200, 200],
    [1200, 0, 200, 200],
  ]);
  expect((await call('brings_list_nodes', { path, depth: 1 })).total).toBe(2);
});

test('a long list comes in replies that fit, and a cursor from an older revision is refused', async ({
  folder,
  connection,
}) => {
  const path = writeDesign(folder, rectangles(400));

  const replies = await everyReply(connection, { path, properties: true });

  expect(replies.flatMap(({ nodes }) => nodes)).toMatchObject(read(path).nodes);
  await editor(connection, path).edit('create_frame', origin);
  expect((await connection.fail('brings_list_nodes', { path, cursor: replies[0].nextCursor })).code).toBe(
    'cursor.invalid',
  );
});

test('a node too large for one reply comes in parts', async ({ folder, connection }) => {
  const path = writeDesign(folder, [{ type: 'text', content: '"😀\n'.repeat(30_000) }]);

  const parts = (await everyReply(connection, { path, properties: true })).flatMap(({ nodes }) => nodes);

  expect(JSON.parse(parts.map(({ jsonPart }) => jsonPart).join(''))).toEqual(read(path).nodes[0]);
});

test('replies in other scripts keep to the budget, and no part ends inside a character', async ({
  folder,
  connection,
}) => {
  const named = Array.from({ length: 100 }, () => ({ type: 'ellipse', name: '設計'.repeat(200) }));
  const path = writeDesign(folder, [{ type: 'text', content: '😀a設'.repeat(20_000) }, ...named]);

  const nodes = (await everyReply(connection, { path, properties: true })).flatMap((reply) => reply.nodes);

  const parts = nodes.slice(0, -100).map(({ jsonPart }) => jsonPart);
  expect(parts.every((part) => part.isWellFormed())).toBe(true);
  expect(JSON.parse(parts.join(''))).toEqual(read(path).nodes[0]);
});

test('a very large edit keeps to the reply budget', async ({ folder, connection }) => {
  const path = writeDesign(folder, [{ type: 'frame', children: rectangles(5000) }]);

  const deleted = await editor(connection, path).edit('delete_nodes', { nodeIds: [uuid(1)] });

  expect(jsonBytes(deleted)).toBeLessThan(REPLY_BUDGET);
  expect(deleted.affectedNodeIds.length + deleted.omittedNodeIds).toBe(5001);
});

test('brings-mcp lists every id, after the outcome, unless asked for fewer', async ({ folder, home }) => {
  const server = await connectStdio({ command: 'brings-mcp', env: { FRAME_HOME: home } });
  const { edit } = editor(server, writeDesign(folder, rectangles(1200)));
  const nodeIds = Array.from({ length: 1200 }, (_, i) => uuid(i + 1));

  const grouped = await edit('group_nodes', { nodeIds });
  const deleted = await edit('delete_nodes', { nodeIds: grouped.generatedNodeIds, maxIds: 1 });
  const undone = await edit('undo');

  expect(grouped.affectedNodeIds).toEqual([...nodeIds, ...grouped.generatedNodeIds]);
  expect(JSON.stringify(grouped).slice(0, 1000)).toMatch(RegExp(`"after":1.*is saved.*${grouped.generatedNodeIds[0]}`));
  expect(deleted).toMatchObject({ affectedNodeIds: grouped.generatedNodeIds, omittedNodeIds: 1200 });
  expect([undone.affectedNodeIds.length, undone.omittedNodeIds]).toEqual([500, 701]);
});

test('an edit cannot nest past 256 levels or take the text past 8 MiB', async ({ folder, connection }) => {
  const nest = (levels: number): Layer => ({ type: 'frame', children: levels > 1 ? [nest(levels - 1)] : [] });
  const texts = Array.from({ length: 8 }, () => ({ type: 'text', content: 'x'.repeat(1_048_576) }));
  const { refused } = editor(
    connection,
    writeDesign(folder, [nest(256), { type: 'text', content: '' }, ...texts, nest(3)]),
  );

  expect(await refused('create_frame', { ...origin, parentId: uuid(256) })).toMatchObject({
    code: 'node.depth',
    path: '/nodes/256/id',
  });
  expect(await refused('move_nodes', { nodeIds: [uuid(266)], parentId: uuid(254), index: 0 })).toMatchObject({
    code: 'node.depth',
    path: '/nodes/256/id',
  });
  expect(await refused('set_node_properties', { nodeId: uuid(257), content: 'x' })).toMatchObject({
    code: 'text.length',
    path: '/nodes/264/content',
  });
});
