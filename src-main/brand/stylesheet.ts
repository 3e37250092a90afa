import { existsSync } from 'node:fs';
import { dirname, posix, resolve } from 'node:path';
import { type AtRule, atRule, type ChildNode, type Root } from 'postcss';
import { readTextFile } from '../base/files.ts';
import { isRemote } from './document/images.ts';
import { MAX_KIT_FILE_BYTES } from './kit.ts';
import { parseCss } from './tokens/css.ts';

const MAX_IMPORTS = 50;
const IMPORT = /^(?:url\(\s*)?["']?([^"'()]+\.css)["']?\s*\)?\s*(?:(layer)(?:\(([^()]*)\))?\s*)?(.*)$/is;

export const URL_CALL = /url\(\s*(?:"([^"]*)"|'([^']*)'|([^)]*?))\s*\)/gi;

/** The rules of an imported sheet as the importing one would have them, each placed at the `@import`. */
function adopt(imported: Root, rule: AtRule, folder: string): ChildNode[] {
  imported.walk((node) => {
    node.source = rule.source;
    if (node.type !== 'decl') return;
    node.value = node.value.replace(URL_CALL, (call, double, single, bare) => {
      const url: string = double ?? single ?? bare;
      return isRemote(url) || /^[/#~]/.test(url) ? call : `url("${posix.join(folder, url)}")`;
    });
  });
  return imported.nodes;
}

/** A stylesheet with its local imports in their places. `imports` lists their paths, whether or not they are there. */
export async function readStylesheet(path: string, imports: string[] = []): Promise<{ root: Root; imports: string[] }> {
  const root = parseCss(await readTextFile(path, MAX_KIT_FILE_BYTES), path);
  for (const rule of [...root.nodes]) {
    if (rule.type !== 'atrule' || rule.name.toLowerCase() !== 'import') continue;
    const [, url, layered, layer = '', media] = IMPORT.exec(rule.params) ?? [];
    if (!url || isRemote(url) || imports.length >= MAX_IMPORTS) continue;
    const file = resolve(dirname(path), url);
    const isRepeat = imports.includes(file);
    imports.push(file);
    if (!existsSync(file)) continue;
    let nodes = isRepeat ? [] : adopt((await readStylesheet(file, imports)).root, rule, posix.dirname(url));
    if (layered) nodes = [atRule({ name: 'layer', params: layer, nodes: [] }).append(nodes)];
    if (media) nodes = [atRule({ name: 'media', params: media, nodes: [] }).append(nodes)];
    rule.replaceWith([...nodes]);
  }
  return { root, imports };
}
