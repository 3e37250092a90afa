import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { jsonBytes, REPLY_BUDGET } from '../../src-main/base/budget.ts';
import { test } from '../support/fixtures.ts';
import { at, editor, rectangles, uuid, writeDesign } from './support.ts';

const read = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
const step = (tool: string, input: object) => ({ tool: `brings_${tool}`, arguments: input });
const origin = { x: 0, y: 0 };

test('steps name what earlier ones made, and the whole is one revision and one undo', async ({
  folder,
  connection,
}) => {
  const path = writeDesign(folder, rectangles(2));
  const before = read(path);
  const { edit } = editor(connection, path);

  const result = await edit('batch', {
    steps: [
      step('create_frame', { ...origin, name: 'Row', height: 40 }),
      step('create_text', { x: 8, y: 8, name: 'Label', content: '$5', parentId: '$Row', fitText: true }),
      { tool: 'duplicate', arguments: { nodeIds: ['$Row'], translateY: 50, name: 'Second row' } },
      step('set_node_properties', { nodeId: '$Label', content: '$Row' }),
      step('group_nodes', { nodeIds: ['$Row', '$Second row'] }),
      step('transform_nodes', { nodeIds: ['$Group'], translateX: 100, translateY: 0 }),
      step('create_ellipse', { ...origin, id: uuid(50) }),
      step('delete_nodes', { nodeIds: [uuid(50), uuid(1)] }),
      step('edit_page', { action: 'add', name: 'Notes' }),
      step('create_ellipse', { ...origin, pageId: '$Notes' }),
    ],
  });

  expect(result.revision).toEqual({ before: 0, after: 1 });
  expect(result.nodes.map(({ name, bounds }) => `${name} ${bounds.x},${bounds.y}`)).toEqual([
    'Group 100,0',
    'Row 100,0',
    'Label 108,8',
    'Second row 100,50',
    'Label 108,58',
    'Ellipse 0,0',
  ]);
  expect(read(path).nodes.flatMap(({ content }) => content ?? [])).toEqual(['$5', '$Row']);
  await edit('undo');
  expect(read(path)).toEqual({ ...before, revision: 2 });
});

test('a step may have its numbers and lists as text, as some clients send them', async ({ folder, connection }) => {
  const { nodes } = await editor(connection, writeDesign(folder, [])).edit('batch', {
    steps: [
      step('create_frame', { name: 'Row', x: '10', y: '20', width: '30', height: '40', opacity: null }),
      { tool: 'duplicate', arguments: { nodeIds: '$Row', translateY: '50' } },
    ],
  });

  expect(nodes.map(({ bounds }) => bounds)).toEqual([20, 70].map((y) => ({ x: 10, y, width: 30, height: 40 })));
});

test('a bad step is named, and nothing is saved', async ({ folder, connection }) => {
  const path = writeDesign(folder, [{ type: 'rectangle', locked: true }]);
  const before = readFileSync(path, 'utf8');

  for (const [bad, code, words] of [
    [step('delete_nodes', { nodeIds: [uuid(1)] }), 'node.locked', 'is locked'],
    [step('delete_nodes', { nodeIds: ['$Crad'] }), 'node.not-found', '"Crad"'],
    [step('create_text', { ...origin, text: 'x' }), 'arguments.invalid', 'content'],
    [step('create_frame', { ...origin, dryRun: true }), 'arguments.invalid', 'dryRun'],
    [step('create_frame', { ...origin, path: 'other.json' }), 'arguments.invalid', 'path'],
    [step('undo', {}), 'arguments.invalid', 'cannot be a step'],
  ] as const) {
    const error = await editor(connection, path).refused('batch', {
      steps: [step('create_frame', { ...origin, name: 'Card' }), bad],
    });
    expect(error).toMatchObject({ code, path: '/steps/1', message: expect.stringContaining(`steps[1] (${bad.tool})`) });
    expect(error.message).toContain(words);
  }
  expect(readFileSync(path, 'utf8')).toBe(before);
});

test('a batch that changes nothing, or is a dry run, saves nothing', async ({ folder, connection }) => {
  const path = writeDesign(folder, rectangles(1));
  const { edit } = editor(connection, path);

  await edit('batch', { steps: [step('create_frame', origin)], dryRun: true });
  const same = await edit('batch', { steps: [step('set_node_properties', { nodeId: uuid(1), visible: true })] });

  expect([same.revision, read(path).revision]).toEqual([{ before: 0, after: 0 }, 0]);
});

test('a copy moves in page space, lies just in front of its original, and a large one fits the reply', async ({
  folder,
  connection,
}) => {
  const inner = [{ type: 'frame', children: rectangles(3000) }, { type: 'ellipse' }];
  const path = writeDesign(folder, [{ type: 'frame', transform: [2, 0, 0, 2, 0, 0], children: inner }]);

  const result = await editor(connection, path).edit('batch', {
    steps: [{ tool: 'duplicate', arguments: { nodeIds: [uuid(2)], translateX: 10 } }],
  });

  const { nodes } = read(path);
  expect(nodes[0].childIds).toEqual([uuid(2), result.nodes[0].id, uuid(3003)]);
  expect(nodes[3002].transform).toEqual(at(5, 0));
  expect(result.nodes.length + result.omittedNodes).toBe(3001);
  expect(jsonBytes(result)).toBeLessThan(REPLY_BUDGET);
});
