import type { Design } from '../model/design.ts';
import type { Positions } from '../model/positions.ts';
import { childIdsOf, type DesignNode, type Page } from '../model/types.ts';

/** New versions of nodes by id, undefined for one that is removed. */
export type Pending = Map<string, DesignNode | undefined>;

/** `firstAtLevel` is for the depth check: the position of the first node at each level. It skips untouched subtrees, which have passed. */
type Arrangement = { nodes: DesignNode[]; positions: Positions; firstAtLevel: number[] };

/** For an edit that changes no list of children. */
export function inPlace(base: Design, pending: Pending): Arrangement {
  const nodes = base.document.nodes.slice();
  for (const [id, node] of pending) nodes[base.position(id)] = node as DesignNode;
  return { nodes, positions: base.positions, firstAtLevel: [] };
}

/** Puts the nodes in document order, copying whole each subtree that the edit neither entered nor moved. */
export function inDocumentOrder(base: Design, pending: Pending, pages: Page[]): Arrangement {
  const entered = base.withAncestors(pending.keys());
  const [nodes, order, firstAtLevel]: [DesignNode[], number[], number[]] = [[], [], []];
  const visit = (ids: readonly string[], level: number, moved: boolean): void => {
    for (const id of ids) {
      firstAtLevel[level] ??= nodes.length;
      const old = base.find(id);
      if (moved || !old || entered.has(old)) {
        const node = (pending.has(id) ? pending.get(id) : old) as DesignNode;
        nodes.push(node);
        order.push(base.positions.numberOf(id));
        visit(childIdsOf(node), level + 1, moved || node.parentId !== old?.parentId);
        continue;
      }
      const { start, end } = base.span([id]);
      for (let position = start; position < end; position++) {
        nodes.push(base.document.nodes[position] as DesignNode);
        order.push(base.positions.order[position] as number);
      }
    }
  };
  for (const page of pages) visit(page.rootNodeIds, 0, false);
  return { nodes, positions: base.positions.reordered(order), firstAtLevel };
}
