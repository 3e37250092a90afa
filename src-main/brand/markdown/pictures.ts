import type { Image, RootContent, Text } from 'mdast';
import { startOf } from '../markdown.ts';
import { placed, sliceOf } from './nodes.ts';

const FILE = String.raw`[^\n[\]|]{1,300}?\.(?:png|jpe?g|webp|svg|gif)`;
/** A path with spaces, which Markdown does not take for one, or Obsidian's `![[a.png|300]]`. */
const PICTURE = new RegExp(
  String.raw`!\[([^[\]\n]{0,500})\]\((${FILE})\)|!\[\[(${FILE})(?:\|([^[\]\n]{0,500}))?\]\]`,
  'gi',
);
const SIZES = /^\{:? *((?:(?:width|height) *= *"?[\d.]+(?:%|px|in|cm|mm|pt)?"?[ ,]*)+)\}/;

function picturesIn(node: Text): RootContent[] {
  const nodes: RootContent[] = [];
  let from = 0;
  for (const { 0: written, 1: alt, 2: path, 3: embedded, 4: option = '', index } of node.value.matchAll(PICTURE)) {
    const width = /^(\d+)(?:x\d+)?$/.exec(option)?.[1];
    const position = placed(startOf(node) + index, startOf(node) + index + written.length);
    const image: Image = {
      type: 'image',
      url: path ?? embedded ?? '',
      alt: alt ?? (width ? '' : option),
      position,
      data: { width },
    };
    nodes.push(sliceOf(node, from, index), image);
    from = index + written.length;
  }
  return from === 0 ? [node] : [...nodes, sliceOf(node, from)].filter((part) => part.type !== 'text' || part.value);
}

/** Finds the pictures that Markdown missed, and gives each the `{width=50%}` that follows it. */
export function readPictures(children: RootContent[], source: string): RootContent[] {
  const isEscaped = (node: Text): boolean =>
    /\\[![]/.test(source.slice(startOf(node), startOf(node) + node.value.length));
  return children
    .flatMap((node) =>
      node.type === 'text' && node.value.includes('![') && !isEscaped(node) ? picturesIn(node) : node,
    )
    .flatMap((node, index, nodes) => {
      const image = nodes[index - 1];
      const sizes = node.type === 'text' && image?.type.startsWith('image') && SIZES.exec(node.value);
      if (!sizes || !image) return node;
      const size = (name: string): string | undefined =>
        new RegExp(`${name} *= *"?([^ ,"]+)`).exec(sizes[1] ?? '')?.[1];
      image.data = { ...image.data, width: size('width'), height: size('height') };
      return sizes[0] === node.value ? [] : sliceOf(node, sizes[0].length);
    });
}
