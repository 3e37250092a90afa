// Markdown nests an item under "1. " only from three spaces on. Many indent by two, and their clause 3.1 would be a clause 1.
import type { List, ListItem, RootContent } from 'mdast';
import { startOf } from '../markdown.ts';

const LEAST_INDENT = 2;

function columnOf(item: ListItem, source: string): number {
  const start = startOf(item);
  return start + source.slice(start, start + 8).search(/\S/) - source.lastIndexOf('\n', start);
}

/** Adds the item to the list that ends `blocks`, or to a new one like `from`. */
function append(blocks: RootContent[], item: ListItem, from: List, startsAnew = false): void {
  const last = blocks.at(-1);
  if (!startsAnew && last?.type === 'list' && last.ordered === from.ordered) last.children.push(item);
  else blocks.push({ ...from, children: [item] });
}

export function withIndentedItems(blocks: RootContent[], source: string): RootContent[] {
  const result: RootContent[] = [];
  let outer: { item: ListItem; column: number; holdsLatest: boolean } | undefined;
  for (const block of blocks) {
    if (block.type !== 'list' || block.data?.html || !block.position) {
      outer = undefined;
      result.push(block);
      continue;
    }
    for (const [at, item] of block.children.entries()) {
      const column = columnOf(item, source);
      if (outer && column >= outer.column + LEAST_INDENT) {
        append(outer.item.children, item, block);
        outer.holdsLatest = true;
      } else {
        append(result, item, block, at === 0 && !outer?.holdsLatest);
        outer = { item, column, holdsLatest: false };
      }
    }
  }
  return result;
}
