import { invert, multiply, translation } from '../model/matrix.ts';
import { type DesignNode, isContainer } from '../model/types.ts';
import { Draft, type Edit } from './draft.ts';
import { checkNoOverlap, checkTargets, checkUnlocked } from './guards.ts';
import { matrixAt } from './transform.ts';

/** The offset is in page space. `name` is for the copies of the listed nodes; what they hold keeps its names. */
type Copying = { translateX?: number; translateY?: number; name?: string };

/** Copies nodes with all that they hold. Each copy lies just in front of its original, and the copies are the targets. */
export const duplicateNodes =
  (nodeIds: readonly string[], { translateX = 0, translateY = 0, name }: Copying): Edit =>
  (design) => {
    const originals = checkTargets(design, nodeIds);
    checkNoOverlap(design, nodeIds);
    const parentIds = [...new Set(originals.map(({ parentId }) => parentId))];
    checkUnlocked(design, parentIds);

    const draft = new Draft(design);
    const copy = (node: DesignNode, parentId: string | null): string => {
      const id = crypto.randomUUID();
      const children = isContainer(node) && { childIds: node.childIds.map((child) => copy(design.node(child), id)) };
      draft.put({ ...node, id, parentId, ...children });
      return id;
    };
    const copies = new Map(
      originals.map((node, index) => {
        const [a, b, c, d] = matrixAt(`/nodeIds/${index}`, () => invert(design.pageMatrix(node.parentId)));
        const offset = translation(a * translateX + c * translateY, b * translateX + d * translateY);
        const moved = { ...node, name: name ?? node.name, transform: multiply(offset, node.transform) };
        return [node.id, copy(moved, node.parentId)];
      }),
    );
    for (const parentId of parentIds) {
      draft.setChildren(
        parentId,
        draft.children(parentId).flatMap((id) => [id].concat(copies.get(id) ?? [])),
      );
    }
    return { ...draft.finish(), targets: [...copies.values()] };
  };
