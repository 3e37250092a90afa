import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Composer } from '../../src-main/design/compose/composer.ts';
import { paddingOf, type TreeNode, tree as treeSchema } from '../../src-main/design/compose/tree.ts';
import { readDesign } from '../../src-main/design/model/schema.ts';
import { Typesetter } from '../../src-main/design/render/typesetter.ts';
import { documentOf } from './support.ts';

const typesetter = new Typesetter();
const composer = await Composer.load(typesetter);
const palette = new Map([
  ['ink', '#000000'],
  ['accent', '#0000ff'],
]);

const upTo = (max: number, min = 0) => fc.integer({ min: min * 2, max: max * 2 }).map((halves) => halves / 2);
const some = (type: string, fields: object, required: object = {}) =>
  fc.record(
    { type: fc.constant(type), ...required, ...fields },
    { requiredKeys: ['type', ...Object.keys(required)] as never[] },
  );
const rarely = (value: fc.Arbitrary<unknown>) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 2 }, value);

/** Frames and texts may have the `fixed` sides, and so less room than they need. */
function trees(fixed: string[], depth = 4): fc.Arbitrary<any> {
  const grow = rarely(fc.constantFrom(1, 2, 3));
  const size = Object.fromEntries(fixed.map((side) => [side, rarely(upTo(900, 1))]));
  const leaves = [
    some(
      'text',
      { ...size, grow, fontSize: upTo(40, 8), horizontalAlign: fc.constantFrom('left', 'center') },
      { text: fc.lorem({ maxCount: 12 }) },
    ),
    some('rectangle', { width: upTo(120, 1), height: upTo(120, 1), grow, radius: upTo(99) }),
    some('ellipse', { width: upTo(80, 1) }),
  ];
  if (depth === 1) return fc.oneof(...leaves);
  const flex = {
    direction: fc.constantFrom('row', 'column'),
    gap: upTo(24),
    padding: fc.array(upTo(24), { minLength: 1, maxLength: 4 }),
    align: fc.constantFrom('stretch', 'start', 'center', 'end'),
    justify: fc.constantFrom('start', 'center', 'end', 'space-between'),
    wrap: rarely(fc.constant(true)),
  };
  const frame = some(
    'frame',
    { ...size, ...flex, grow, radius: upTo(99) },
    { children: fc.array(trees(fixed, depth - 1), { maxLength: 4 }) },
  );
  return depth === 4 ? frame : fc.oneof({ arbitrary: frame, weight: 3 }, ...leaves);
}

/** Checks the saved file, and returns the pointers of the frames and texts whose content does not fit. */
function compose(given: unknown) {
  const tree = treeSchema.parse(given);
  const { after, targets, warnings = [] } = composer.compose({ tree }, palette)(readDesign(documentOf([])));
  const design = readDesign(JSON.parse(JSON.stringify(after.document)));
  const overflowing: string[] = [];
  const visit = (id: string, spec: TreeNode, pointer: string) => {
    const node: any = design.node(id);
    if (node.type === 'text' && typesetter.layOut(node).height > node.height) overflowing.push(pointer);
    const boxes = (node.childIds ?? []).map((childId, index) => {
      const { transform, width, height } = visit(childId, spec.children![index]!, `${pointer}/children/${index}`);
      return { left: transform[4], top: transform[5], right: transform[4] + width, bottom: transform[5] + height };
    });
    for (const [index, a] of boxes.entries())
      for (const b of boxes.slice(0, index))
        expect(
          a.left >= b.right || b.left >= a.right || a.top >= b.bottom || b.top >= a.bottom,
          `overlap in ${pointer}`,
        ).toBe(true);
    const [top, right, bottom, left] = paddingOf(spec);
    if (
      boxes.some(
        (box) =>
          box.left < left || box.top < top || box.right > node.width - right || box.bottom > node.height - bottom,
      )
    )
      overflowing.push(pointer);
    return node;
  };
  visit(targets[0]!, tree, '/tree');
  return {
    overflowing,
    warnings,
    warned: warnings.flatMap(({ path }) => [path, path.replace(/\/children\/\d+$/, '')]),
  };
}

const RUNS = { seed: 21, numRuns: 400 };

test('siblings never overlap, children stay inside their padded frames, and the file is valid', () => {
  fc.assert(
    fc.property(trees([]), (tree) => void expect(compose(tree).overflowing).toEqual([])),
    RUNS,
  );
});

test('with sizes that may be too small, siblings still never overlap, and all that overflows is warned of', () => {
  fc.assert(
    fc.property(trees(['width', 'height']), (tree) => {
      const { overflowing, warned } = compose(tree);
      expect(warned).toEqual(expect.arrayContaining(overflowing));
    }),
    RUNS,
  );
});

test('frames that are wide enough are also tall enough for the text that wraps in them', () => {
  fc.assert(
    fc.property(trees(['width']), (tree) => {
      const said = compose(tree).warnings.join();
      if (!/in width|wider than/.test(said)) expect(said).not.toContain('height');
    }),
    RUNS,
  );
});
