import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect } from 'vitest';
import { createNode } from '../../src-main/design/edits/create.ts';
import type { Edit } from '../../src-main/design/edits/draft.ts';
import { activatePage, addPage } from '../../src-main/design/edits/pages.ts';
import { setProperties } from '../../src-main/design/edits/properties.ts';
import { deleteNodes, groupNodes, moveNodes, ungroupNode } from '../../src-main/design/edits/structure.ts';
import { transformNodes } from '../../src-main/design/edits/transform.ts';
import { type Reversal, reversalOf, undo } from '../../src-main/design/edits/undo.ts';
import { DesignError } from '../../src-main/design/errors.ts';
import { serialise } from '../../src-main/design/files/serialise.ts';
import { DesignStore } from '../../src-main/design/files/store.ts';
import { shapeBox } from '../../src-main/design/model/bounds.ts';
import type { Design } from '../../src-main/design/model/design.ts';
import { mapPoint } from '../../src-main/design/model/matrix.ts';
import { readDesign } from '../../src-main/design/model/schema.ts';
import { test } from '../support/fixtures.ts';
import { documentOf, type Layer, polygons, rectangles, saved, sidecars, uuid, writeDesign } from './support.ts';

const seed = 20_270_102;
const leaves: Layer[] = [{ type: 'rectangle' }, { type: 'ellipse', transform: [0, 2, -1, 0, 5, 7] }, { type: 'text' }];
const layers: Layer[] = [
  {
    type: 'frame',
    transform: [2, 1, 0, 1, 10, 20],
    children: [...leaves, { type: 'group', transform: [1, 0, 0.5, -1, 3, 4], children: leaves }],
  },
  { type: 'group', children: [{ type: 'group', children: [{ type: 'rectangle' }] }] },
  ...leaves,
];

const KINDS = ['create', 'set', 'transform', 'delete', 'group', 'ungroup', 'move', 'page'] as const;
const step = fc.record({
  kind: fc.constantFrom(...KINDS),
  a: fc.nat(999),
  b: fc.nat(999),
  c: fc.nat(999),
  amount: fc.integer({ min: -90, max: 90 }),
});
const steps = fc.array(step, { minLength: 10, maxLength: 30 });
type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;

function editFor({ document }: Design, { kind, a, b, c, amount }: Step, number: number): Edit {
  const pick = (n: number, among = document.nodes) => among[n % among.length]?.id ?? uuid(0);
  const id = uuid(5000 + number);
  const parentId =
    c % 3
      ? pick(
          c,
          document.nodes.filter((node) => 'childIds' in node),
        )
      : null;
  const siblings = document.nodes.filter(
    (node) => node.parentId === document.nodes[a % document.nodes.length]?.parentId,
  );
  return {
    create: () =>
      createNode((['frame', 'rectangle', 'ellipse', 'text'] as const)[a % 4]!, {
        id,
        x: amount,
        y: b,
        parentId,
        index: b % 3,
      }),
    set: () => setProperties(pick(a), b % 5 ? { width: amount, name: `é${b}` } : { locked: c % 4 === 0 }),
    transform: () => transformNodes([pick(a)], { rotate: amount, translateX: b, translateY: c }),
    delete: () => deleteNodes([pick(a), pick(a + (b % 2))]),
    group: () => groupNodes([pick(a), pick(b, siblings)], id),
    ungroup: () =>
      ungroupNode(
        pick(
          a,
          document.nodes.filter((node) => node.type === 'group'),
        ),
      ),
    move: () => moveNodes(b % 2 ? [pick(a)] : [pick(a), pick(b)], { parentId, index: b % 3 }),
    page: () => (a % 2 ? addPage(id) : activatePage(document.pageOrder[b % document.pageOrder.length])),
  }[kind]();
}

/** Applies the steps that are allowed, and shows each to `check`. */
function play(start: Design, script: Step[], check: (before: Design, change: ReturnType<Edit>, step: Step) => void) {
  let design = start;
  for (const [number, next] of script.entries()) {
    let change;
    try {
      change = editFor(design, next, number)(design);
    } catch (error) {
      expect(error).toBeInstanceOf(DesignError);
      continue;
    }
    change.after = change.after.atRevision(design.document.revision + 1);
    check(design, change, next);
    design = change.after;
  }
  return design;
}

test('random edits leave a valid document, never touch the one before, and report exactly what differs', () => {
  const succeeded = new Set();
  const property = fc.property(steps, (script) => {
    const start = readDesign(documentOf(layers));
    play(start, script, (before, { after, written, removed }, { kind }) => {
      succeeded.add(kind);
      expect(saved(readDesign(JSON.parse(saved(after.document))).document)).toBe(saved(after.document));
      expect(written).toEqual(
        after.document.nodes.filter((node) => saved(node) !== saved(before.find(node.id))).map(({ id }) => id),
      );
      expect(removed).toEqual(before.document.nodes.filter(({ id }) => !after.find(id)).map(({ id }) => id));
    });
    expect(start.document).toEqual(documentOf(layers));
  });
  fc.assert(property, { seed, numRuns: 60 });
  expect(succeeded.size).toBe(KINDS.length);
});

test('grouping, ungrouping and moving keep every remaining node where it was on the page', () => {
  const property = fc.property(steps, (script) => {
    play(readDesign(documentOf(layers)), script, (before, { after }, { kind }) => {
      if (!['group', 'ungroup', 'move'].includes(kind)) return;
      const drifts = after.document.nodes
        .filter(({ id }) => before.find(id))
        .flatMap(({ id }) => after.pageMatrix(id).map((element, i) => Math.abs(element - before.pageMatrix(id)[i]!)));
      expect(Math.max(0, ...drifts)).toBeLessThan(1e-7);
    });
  });
  fc.assert(property, { seed, numRuns: 100 });
});

test('undoing any number of edits gives back the document as it was then', () => {
  const property = fc.property(steps, fc.nat(), (script, choice) => {
    const past: { before: Design; reversal: Reversal }[] = [];
    const end = play(readDesign(documentOf(layers)), script, (before, change) =>
      past.unshift({ before, reversal: JSON.parse(JSON.stringify(reversalOf(before, change))) }),
    );
    fc.pre(past.length > 0);
    const count = 1 + (choice % past.length);
    const { after } = undo(
      past.map(({ reversal }) => reversal),
      count,
    )(end);
    expect(saved(after.atRevision(0).document)).toBe(saved(past[count - 1]!.before.atRevision(0).document));
  });
  fc.assert(property, { seed, numRuns: 100 });
});

test('bytes pieced together from earlier saves are those of a whole save', () => {
  const property = fc.property(steps, (script) => {
    const start = readDesign(documentOf([...rectangles(300), ...layers, ...rectangles(300)]));
    let previous = serialise(start.document);
    play(start, script, (_, { after }) => {
      previous = serialise(after.document, previous);
      expect(Buffer.concat(previous.pieces).toString() === saved(after.document)).toBe(true);
      expect(previous.pieces.length).toBeLessThan(after.document.nodes.length / 10);
    });
  });
  fc.assert(property, { seed, numRuns: 12 });
});

test('nodes added one at a time are not kept as a piece each', () => {
  const whole = readDesign(documentOf(rectangles(200))).document;
  let previous = serialise({ ...whole, nodes: [] });
  for (let count = 1; count <= 200; count++)
    previous = serialise({ ...whole, nodes: whole.nodes.slice(0, count) }, previous);
  expect(Buffer.concat(previous.pieces).toString()).toBe(saved(whole));
  expect(previous.pieces.length).toBeLessThan(30);
});

test('a failed edit leaves the bytes as they were, and no lock', async ({ folder, home }) => {
  const store = new DesignStore(home, () => {});
  let failures = 0;
  const property = fc.asyncProperty(steps, async (script) => {
    const path = writeDesign(folder, layers);
    for (const [number, next] of script.entries()) {
      const [bytes, design] = [readFileSync(path, 'utf8'), await store.read(path)];
      const { change } = await store.edit(
        { path, expectedRevision: design.document.revision },
        editFor(design, next, number),
      );
      expect(readFileSync(path, 'utf8')).toBe(change ? saved(change.after.document) : bytes);
      if (!change) failures++;
    }
    expect(sidecars(folder)).toEqual([]);
  });
  await fc.assert(property, { seed, numRuns: 8 });
  expect(failures).toBeGreaterThan(10);
});

test('any value in any place is either accepted or refused with a pointer', () => {
  const whole = saved(
    documentOf([
      ...layers,
      {
        type: 'path',
        network: polygons([
          [0, 0],
          [9, 0],
          [0, 9],
        ]),
      },
    ]),
  );
  const property = fc.property(
    fc.nat(),
    fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.nat(16).map(uuid)),
    (place, value) => {
      const document = JSON.parse(whole);
      const slots: [any, string][] = [];
      JSON.stringify(document, function (key, inner) {
        if (key) slots.push([this, key]);
        return inner;
      });
      const [holder, key] = slots[place % slots.length]!;
      holder[key] = value;
      try {
        readDesign(document);
      } catch (error) {
        expect(error).toMatchObject({
          code: expect.stringMatching(/^[a-z]+\.[a-z-]+$/),
          path: expect.stringMatching(/^\//),
        });
      }
    },
  );
  fc.assert(property, { seed, numRuns: 600 });
});

test("a curve's bounds hold all of it and no more", () => {
  const point = fc.record({ x: fc.integer({ min: -100, max: 100 }), y: fc.integer({ min: -100, max: 100 }) });
  const matrix = [1, 0.5, -2, 1, 3, 4] as const;
  const property = fc.property(point, point, point, point, (p, q, r, s) => {
    const vertices = [
      { id: uuid(1), position: p },
      { id: uuid(2), position: s },
    ];
    const segments = [{ id: uuid(1), startVertexId: uuid(1), endVertexId: uuid(2), startControl: q, endControl: r }];
    const box = shapeBox({ type: 'path', network: { vertices, segments } } as any, matrix);
    const along = (t: number, k: 'x' | 'y') =>
      (1 - t) ** 3 * p[k] + 3 * (1 - t) ** 2 * t * (p[k] + q[k]) + 3 * (1 - t) * t * t * (s[k] + r[k]) + t ** 3 * s[k];
    const samples = Array.from({ length: 501 }, (_, i) =>
      mapPoint(matrix, { x: along(i / 500, 'x'), y: along(i / 500, 'y') }),
    );
    const [xs, ys] = [samples.map(({ x }) => x), samples.map(({ y }) => y)];
    const near = (value: number) => expect.closeTo(value, 1);
    expect(box).toEqual({
      left: near(Math.min(...xs)),
      top: near(Math.min(...ys)),
      right: near(Math.max(...xs)),
      bottom: near(Math.max(...ys)),
    });
  });
  fc.assert(property, { seed, numRuns: 200 });
});
