import { checkingEdit, type DesignError } from '../errors.ts';
import type { Bounds } from '../model/bounds.ts';
import { Design } from '../model/design.ts';
import { checkNodes, NodeChecker } from '../model/schema.ts';
import { checkDepth } from '../model/tree.ts';
import { type Container, childIdsOf, type DesignDocument, type DesignNode, type Page } from '../model/types.ts';
import { inDocumentOrder, inPlace, type Pending } from './arrange.ts';

/** What an edit did. `written` is in the new document order, and `removed` in the old. */
export type Change = { after: Design; written: string[]; removed: string[]; pagesChanged: boolean };

/** What an edit tells its caller beside the change. */
type Remarks = {
  /** The nodes that the edit was aimed at. */
  targets: readonly string[];
  /** The new node's id, if the caller did not choose it. */
  generated?: string[];
  /** Where a new text shows on the page. */
  bounds?: Bounds;
  notes?: string[];
  warnings?: DesignError[];
};

/** Leaves the design that it is given as it was. If there is nothing to save, `after` is that same design. */
export type Edit = (design: Design) => Change & Remarks;

export type Pages = Pick<DesignDocument, 'pages' | 'activePageId'>;

export const pagesOf = ({ document: { pages, activePageId } }: Design): Pages => ({ pages, activePageId });

export const changesNothing = ({ written, removed, pagesChanged }: Change): boolean =>
  written.length + removed.length === 0 && !pagesChanged;

/** True if two values would be saved alike. Node's deep comparison will not do: it tells 0 from -0, and JSON does not. */
function sameSaved(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!a || !b || typeof a !== 'object' || typeof b !== 'object') return false;
  const [these, those] = [Object.values(a), Object.values(b)];
  return these.length === those.length && these.every((value, index) => sameSaved(value, those[index]));
}

/** `touched` holds every id that may differ between the two designs. */
export function changeBetween(before: Design, after: Design, touched: Iterable<string>): Change {
  const differing = [...touched].filter((id) => !sameSaved(before.find(id), after.find(id)));
  const [was, is] = [before.document, after.document];
  return {
    after,
    written: after.inDocumentOrder(differing.filter((id) => after.find(id))),
    removed: before.inDocumentOrder(differing.filter((id) => !after.find(id))),
    pagesChanged: is.activePageId !== was.activePageId || !sameSaved(is.pages, was.pages),
  };
}

/** Pending changes over a design, so that an edit validates and saves only what it touches. */
export class Draft {
  readonly #nodes: Pending = new Map();
  #pages: Pages;
  #reordered = false;

  /** A null parent means the top level of `page`. */
  constructor(
    private readonly base: Design,
    private readonly page: Page = base.activePage,
  ) {
    this.#pages = pagesOf(base);
  }

  put(node: DesignNode): void {
    this.#reordered ||= childIdsOf(node) !== childIdsOf(this.base.find(node.id) ?? node);
    this.#nodes.set(node.id, node);
  }

  remove(id: string): void {
    this.#nodes.set(id, undefined);
  }

  setPages(pages: Pages): void {
    this.#pages = pages;
    this.#reordered = true;
  }

  children(parentId: string | null): readonly string[] {
    if (parentId !== null) return (this.#find(parentId) as Container).childIds;
    return (this.#pages.pages.find((page) => page.id === this.page.id) as Page).rootNodeIds;
  }

  setChildren(parentId: string | null, ids: string[]): void {
    if (parentId !== null) this.put({ ...(this.#find(parentId) as Container), childIds: ids });
    else {
      const pages = this.#pages.pages.map((page) => (page.id === this.page.id ? { ...page, rootNodeIds: ids } : page));
      this.setPages({ ...this.#pages, pages });
    }
  }

  insert(parentId: string | null, index: number, ids: readonly string[]): void {
    const siblings = this.children(parentId);
    this.setChildren(parentId, siblings.slice(0, index).concat(ids, siblings.slice(index)));
  }

  /** Takes nodes out of their parents' lists, and returns those parents. */
  detach(ids: readonly string[]): (string | null)[] {
    const leaving = new Set(ids);
    const parentIds = [...new Set(ids.map((id) => this.base.node(id).parentId))];
    for (const parentId of parentIds) {
      this.setChildren(
        parentId,
        this.children(parentId).filter((id) => !leaving.has(id)),
      );
    }
    return parentIds;
  }

  /** Removes those of these nodes that are empty groups, and so on upwards. */
  prune(ids: (string | null)[]): void {
    const empty = ids.filter((id): id is string => {
      const node = id === null ? undefined : this.#find(id);
      return node?.type === 'group' && node.childIds.length === 0;
    });
    if (empty.length === 0) return;
    const parentIds = this.detach(empty);
    for (const id of empty) this.remove(id);
    this.prune(parentIds);
  }

  /** Restores document order and validates the result. `pointer` is as for `checkingEdit`. */
  finish(pointer?: (path: string) => string): Change {
    const { base } = this;
    const { nodes, positions, firstAtLevel } = this.#reordered
      ? inDocumentOrder(base, this.#nodes, this.#pages.pages)
      : inPlace(base, this.#nodes);
    const touched = new Set(this.#nodes.values());
    checkingEdit(() => {
      const checker = new NodeChecker();
      checkNodes(nodes, (node) =>
        touched.has(node as DesignNode) ? checker.check(node) : checker.pass(node as DesignNode),
      );
      for (const [level, position] of firstAtLevel.entries()) checkDepth(level + 1, position);
    }, pointer);

    const { pages, activePageId } = this.#pages;
    const after = new Design(
      { ...base.document, pageOrder: pages.map((page) => page.id), activePageId, pages, nodes },
      positions,
    );
    return changeBetween(base, after, this.#nodes.keys());
  }

  #find(id: string): DesignNode | undefined {
    return this.#nodes.has(id) ? this.#nodes.get(id) : this.base.find(id);
  }
}
