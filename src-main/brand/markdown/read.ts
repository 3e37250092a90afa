import type { Root } from 'mdast';
import { withFormulas } from './formulas.ts';
import { rewrite } from './nodes.ts';
import { readPictures } from './pictures.ts';

/** Decides which of the text is printed: the tree that both lint and documents start from. It has no raw HTML left. */
export async function asPrinted(source: string, parsed: Root): Promise<Root> {
  const tree = /\$|\\[([]/.test(source) ? await withFormulas(source, parsed) : parsed;
  if (/<[a-z/!?]/i.test(source)) (await import('./html.ts')).readHtml(tree, source);
  if (source.includes('![')) rewrite(tree, (children) => readPictures(children, source));
  return tree;
}
