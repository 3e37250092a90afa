import { jsonBytes, REPLY_BUDGET, textWithinBudget } from '../base/budget.ts';
import { existingNode, existingPage } from './edits/guards.ts';
import { DesignError } from './errors.ts';
import { type Bounds, boundsOf, pageBoxes } from './model/bounds.ts';
import type { Design, Span } from './model/design.ts';
import { childIdsOf, type DesignNode, type Page } from './model/types.ts';

const ROWS_BUDGET = REPLY_BUDGET - 10_000;
// Leaves room for the node's name, which can take 6,000 bytes as JSON.
const PART_BYTES = ROWS_BUDGET - 7_000;
const EXCERPT_LENGTH = 80;
const MAX_LISTED_FRAMES = 200;

type ListRequest = {
  pageId?: string;
  nodeId?: string;
  depth?: number;
  properties?: boolean;
  limit?: number;
  cursor?: string;
};

type PageSummary = { id: string; name: string; nodes: number };

const pageSummaries = (design: Design): PageSummary[] =>
  design.document.pages.map(({ id, name, rootNodeIds }) => {
    const { start, end } = design.span(rootNodeIds);
    return { id, name, nodes: end - start };
  });

type FrameSummary = { id: string; name: string; bounds: Bounds };

/** A page's screens: the visible frames that lie in no other frame. */
function outerFrames(design: Design, page: Page): FrameSummary[] {
  const boxOf = pageBoxes(design);
  const framesIn = (id: string): DesignNode[] => {
    const node = design.node(id);
    if (!node.visible) return [];
    return node.type === 'frame' ? [node] : childIdsOf(node).flatMap(framesIn);
  };
  const frames = page.rootNodeIds.flatMap(framesIn).slice(0, MAX_LISTED_FRAMES);
  return frames.map(({ id, name }) => ({ id, name, bounds: boundsOf(boxOf(id)) }));
}

function spanOf(design: Design, { pageId, nodeId }: ListRequest): Span {
  if (nodeId) return design.span([existingNode(design, nodeId, '/nodeId').id]);
  return pageId
    ? design.span(existingPage(design, pageId).rootNodeIds)
    : { start: 0, end: design.document.nodes.length };
}

/** The chosen nodes, each with its depth below the top of the list. */
function layersOf(design: Design, request: ListRequest): { node: DesignNode; depth: number }[] {
  const { start, end } = spanOf(design, request);
  const open: string[] = [];
  const layers = design.document.nodes.slice(start, end).map((node) => {
    while (open.length > 0 && open.at(-1) !== node.parentId) open.pop();
    return { node, depth: open.push(node.id) - 1 };
  });
  return layers.filter(({ depth }) => depth <= (request.depth ?? Infinity));
}

function summaryOf(node: DesignNode): object {
  const { visible, locked } = node;
  if (node.type !== 'text') return { visible, locked, children: childIdsOf(node).length || undefined };
  return {
    visible,
    locked,
    text:
      node.content.length > EXCERPT_LENGTH ? `${node.content.slice(0, EXCERPT_LENGTH).toWellFormed()}…` : node.content,
  };
}

function partsOf(json: string): string[] {
  const parts: string[] = [];
  for (let start = 0; start < json.length; start += (parts.at(-1) as string).length) {
    parts.push(textWithinBudget(json.slice(start), PART_BYTES));
  }
  return parts;
}

function readCursor(cursor: string | undefined, revision: number): { row: number; part: number } {
  if (!cursor) return { row: 0, part: 0 };
  const [, at, row, part] = /^(\d+):(\d+):(\d+)$/.exec(cursor)?.map(Number) ?? [];
  if (at === revision && row !== undefined && part !== undefined) return { row, part };
  const message =
    at === undefined
      ? 'This is not a cursor from an earlier reply.'
      : 'The document has changed since this cursor was given.';
  throw new DesignError('cursor.invalid', '/cursor', message, 'Start again without a cursor.');
}

/** One reply's worth of pages and then nodes, from back to front. */
export function listNodes(design: Design, request: ListRequest): Record<string, unknown> {
  const { id, name, revision, activePageId } = design.document;
  const [allPages, layers, boxOf] = [pageSummaries(design), layersOf(design, request), pageBoxes(design)];
  const pages: object[] = [];
  const nodes: object[] = [];
  let { row, part } = readCursor(request.cursor, revision);
  let used = 0;

  const nodeRow = ({ node, depth }: (typeof layers)[number]): { entry: object; parts: number } => {
    const { id, name, type, parentId } = node;
    const place = { id, name, type, parentId, pageId: design.pageOf(id).id, depth, bounds: boundsOf(boxOf(id)) };
    if (!request.properties) return { entry: { ...place, ...summaryOf(node) }, parts: 1 };
    const json = JSON.stringify(node);
    if (Buffer.byteLength(json) < ROWS_BUDGET) return { entry: { ...place, ...node }, parts: 1 };
    const parts = partsOf(json);
    return { entry: { ...place, part: part + 1, parts: parts.length, jsonPart: parts[part] }, parts: parts.length };
  };

  const rows = allPages.length + layers.length;
  while (row < rows && nodes.length < (request.limit ?? Infinity)) {
    const layer = layers[row - allPages.length];
    const { entry, parts } = layer ? nodeRow(layer) : { entry: allPages[row] as object, parts: 1 };
    used += jsonBytes(entry) + 1;
    if (used > ROWS_BUDGET && pages.length + nodes.length > 0) break;
    (layer ? nodes : pages).push(entry);
    [row, part] = part + 1 < parts ? [row, part + 1] : [row + 1, 0];
  }
  const more = row < rows && { nextCursor: `${revision}:${row}:${part}` };
  return { id, name, revision, activePageId, pages, nodes, total: layers.length, ...more };
}

/** `frames` are those of the page `pageId`. */
export type DesignOutline = {
  name: string;
  revision: number;
  pages: PageSummary[];
  pageId: string;
  frames: FrameSummary[];
};

export function outlineOf(design: Design, pageId = ''): DesignOutline {
  const { name, revision } = design.document;
  const page = design.findPage(pageId) ?? design.activePage;
  return { name, revision, pages: pageSummaries(design), pageId: page.id, frames: outerFrames(design, page) };
}
