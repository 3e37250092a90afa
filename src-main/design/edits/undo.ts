import { createHash } from 'node:crypto';
import { DesignError } from '../errors.ts';
import type { Design } from '../model/design.ts';
import { checkTree } from '../model/tree.ts';
import type { DesignNode } from '../model/types.ts';
import { type Change, Draft, type Edit, type Pages, pagesOf } from './draft.ts';

/** How to take back the edit that led from one revision to another. */
export type Reversal = {
  from: number;
  to: number;
  /** Each touched node as it was, or null for a new one. */
  nodes: [id: string, node: DesignNode | null][];
  pages?: Pages;
  /** A hash of the touched parts as the edit left them. It shows if a program has changed them without raising the revision. */
  digest: string;
};

function digestOf(design: Design, { nodes, pages }: Pick<Reversal, 'nodes' | 'pages'>): string {
  const parts = [design.document.id, nodes.map(([id]) => design.find(id)), pages && pagesOf(design)];
  return createHash('sha256').update(JSON.stringify(parts)).digest('base64');
}

export function reversalOf(before: Design, { after, written, removed, pagesChanged }: Change): Reversal {
  const nodes: Reversal['nodes'] = [...written, ...removed].map((id) => [id, before.find(id) ?? null]);
  const parts = { nodes, pages: pagesChanged ? pagesOf(before) : undefined };
  return { from: before.document.revision, to: after.document.revision, ...parts, digest: digestOf(after, parts) };
}

const changedElsewhere = (cause?: unknown): DesignError =>
  new DesignError(
    'undo.unavailable',
    '/revision',
    'Another program has changed the document since that edit, and undoing would discard its work.',
    'Make the opposite edit instead.',
    { cause },
  );

function restore(design: Design, { nodes, pages }: Pick<Reversal, 'nodes' | 'pages'>): Change {
  const draft = new Draft(design);
  draft.setPages(pages ?? pagesOf(design));
  for (const [id, node] of nodes) {
    if (node) draft.put(node);
    else if (design.find(id)) draft.remove(id);
  }
  const change = draft.finish();
  const { document, positions } = change.after;
  checkTree(document, positions);
  const deleted = new Set(nodes.filter(([, node]) => !node).map(([id]) => id));
  const added = change.written.filter((id) => !design.find(id)).length;
  const lost = design.document.nodes.length + added - document.nodes.length;
  if (lost !== change.removed.filter((id) => deleted.has(id)).length) throw new Error('Nodes would be lost.');
  return change;
}

/** Takes back `steps` edits as one new revision. `history` is newest first. */
export const undo =
  (history: Reversal[], steps: number): Edit =>
  (design) => {
    const reversals = history.slice(0, steps);
    const broken = reversals.findIndex(
      ({ to }, step) => to !== (reversals[step - 1]?.from ?? design.document.revision),
    );
    if (broken === 0) throw changedElsewhere();
    const available = broken === -1 ? reversals.length : broken;
    if (available < steps) {
      const message = available
        ? `Only the last ${available} of this file's edits can be undone.`
        : 'There is no edit to undo.';
      throw new DesignError(
        'undo.unavailable',
        '/steps',
        message,
        available ? 'Pass fewer steps.' : 'Make the opposite edit instead.',
      );
    }
    try {
      let change: Change | undefined;
      for (const reversal of reversals) {
        const current = change?.after ?? design;
        if (digestOf(current, reversal) !== reversal.digest) throw new Error('The edited parts differ.');
        change = restore(current, reversal);
      }
      // The oldest version of each node wins, and the result describes all the steps together.
      const nodes = [...new Map(reversals.flatMap((reversal) => reversal.nodes))];
      const whole = change && steps === 1 ? change : restore(design, { nodes, pages: change && pagesOf(change.after) });
      return { ...whole, targets: [] };
    } catch (cause) {
      throw changedElsewhere(cause);
    }
  };
