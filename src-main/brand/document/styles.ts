import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import type { AtRule, Declaration } from 'postcss';
import { cachedByFiles } from '../file-cache.ts';
import { bundledFile, type Kit } from '../kit.ts';
import { readStylesheet, URL_CALL } from '../stylesheet.ts';
import type { Warning } from './draft.ts';
import { isRemote, loadPicture } from './images.ts';

/** Without a family, the file's own name, weight and style are used. */
export type Face = { path: string; family?: string; weight?: string; style?: string; range?: string };

/** `referredTo` is every local file that the CSS names, whether or not it is there. */
export type Styles = { css: string; faces: Face[]; files: string[]; warnings: Warning[]; referredTo: string[] };

const FONT_FILE = /\.(?:ttf|otf|ttc|woff2?)$/i;

const urlsIn = (value: string): string[] =>
  [...value.matchAll(URL_CALL)].map((call) => call[1] ?? call[2] ?? call[3] ?? '');

const localPathsIn = (value: string): string[] =>
  urlsIn(value)
    .map((url) => percentDecode(url.replace(/[?#].*/, '')))
    .filter((path) => !isRemote(path) && !path.includes('\0'));

function faceOf(rule: AtRule, folder: string): Face | undefined {
  const values = new Map<string, string>();
  rule.walkDecls(({ prop, value }) => void values.set(prop.toLowerCase(), value));
  const path = localPathsIn(values.get('src') ?? '')
    .filter((url) => FONT_FILE.test(url))
    .flatMap((url) => [resolve(folder, url), bundledFile(url)])
    .find(existsSync);
  const family = values.get('font-family')?.replace(/["']/g, '');
  const range = values.get('unicode-range');
  return path ? { path, family, weight: values.get('font-weight'), style: values.get('font-style'), range } : undefined;
}

/** A stylesheet that needs no network and no other file, with its fonts set aside. */
async function readSheet(path: string): Promise<Styles> {
  const { root, imports } = await readStylesheet(path);
  const sheet: Styles = { css: '', faces: [], files: [path], warnings: [], referredTo: imports };
  root.walkDecls(
    ({ value }) => void sheet.referredTo.push(...localPathsIn(value).map((url) => resolve(dirname(path), url))),
  );
  const leaveOut = (node: AtRule | Declaration, what: string): void => {
    sheet.warnings.push({ code: 'kit.left-out', message: `${path}:${node.source?.start?.line}: ${what}.` });
    node.remove();
  };
  root.walkAtRules((rule) => {
    const name = rule.name.toLowerCase();
    if (name === 'import') leaveOut(rule, `@import ${rule.params} names no local stylesheet`);
    // Paper is light, whatever the screen is.
    else if (name === 'charset' || /prefers-color-scheme:\s*dark/i.test(rule.params)) rule.remove();
    else if (name === 'font-face') {
      const face = faceOf(rule, dirname(path));
      if (face) sheet.faces.push(face);
      else leaveOut(rule, 'this @font-face names no local font file that exists');
      rule.remove();
    }
  });
  const withUrls: Declaration[] = [];
  root.walkDecls((declaration) => void (urlsIn(declaration.value).length > 0 && withUrls.push(declaration)));
  for (const declaration of withUrls) {
    const pictures = await Promise.all(urlsIn(declaration.value).map((url) => loadPicture(url, dirname(path))));
    const uris = pictures.flatMap((picture) => ('uri' in picture ? [picture.uri] : []));
    const failed = pictures.find((picture) => 'problem' in picture);
    if (failed) leaveOut(declaration, `an image was not drawn: ${failed.problem}`);
    else if (pictures.some((picture) => 'uri' in picture && picture.orientation > 1))
      leaveOut(declaration, 'a background cannot be turned upright; save the picture again the right way up');
    else declaration.value = declaration.value.replace(URL_CALL, () => `url("${uris.shift()}")`);
  }
  root.walkComments((comment) => void comment.remove());
  return { ...sheet, css: root.toString().replaceAll('</', '<\\/') };
}

/** Our palette and blocks, the layout, then the team's brand.css, which can therefore override any of them. */
async function combine(layout: string, ...own: string[]): Promise<Styles> {
  const sheets = await Promise.all(
    [bundledFile('brand.css'), bundledFile('templates/blocks.css'), layout, ...own].map(readSheet),
  );
  const css = sheets.map((sheet) => sheet.css);
  if (own.length > 0) css.push((await import('./legible.ts')).legibleTheme(css));
  const keyOf = ({ family, weight = '400', style = 'normal', range }: Face): string =>
    `${family} ${weight} ${style} ${range}`;
  return {
    css: css.join('\n'),
    faces: [...new Map(sheets.flatMap(({ faces }) => faces).map((face) => [keyOf(face), face])).values()],
    files: sheets.flatMap(({ files }) => files),
    warnings: sheets.flatMap(({ warnings }) => warnings),
    // The first sheet is ours, and nobody edits its fonts.
    referredTo: sheets.slice(1).flatMap(({ referredTo }) => referredTo),
  };
}

const combined = cachedByFiles(combine, ({ referredTo }) => referredTo);

export async function loadStyles(kit: Kit): Promise<Styles> {
  const own = kit.own('brand.css');
  const styles = await combined(kit.file('templates/layout.css'), ...(own ? [own] : []));
  const spare = kit
    .ownFilesIn('fonts')
    .filter((path) => FONT_FILE.test(path) && !styles.faces.some((face) => face.path === path));
  return { ...styles, faces: [...styles.faces, ...spare.map((path) => ({ path }))] };
}
