import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import type { AtRule, Declaration } from 'postcss';
import { cachedByFiles } from '../file-cache.ts';
import { FONT_FILE, isApplied } from '../kit/discovery.ts';
import type { Face, Given } from '../kit/materials.ts';
import { bundledFile, type Kit } from '../kit.ts';
import { readStylesheet, URL_CALL } from '../stylesheet.ts';
import type { Warning } from './draft.ts';
import { isRemote, loadPicture } from './images.ts';

export type { Face };

/** `referredTo` is every local file that the CSS names, whether or not it is there. */
export type Styles = { css: string; faces: Face[]; files: string[]; warnings: Warning[]; referredTo: string[] };

/** `given` is what a team's kit gave each of the layout's variables. */
type KitStyles = Styles & { given: Record<string, Given> };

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

/** A team's stylesheet and layout as one sheet, with the colours and fonts that its other files give. */
async function ownStyles(
  ours: Styles[],
  paths: string[],
  guide: string,
  logo: string,
  fontFiles: string[],
): Promise<KitStyles> {
  const read = async (path: string) => ({ ...(await readSheet(path)), path, isApplied: isApplied(path) });
  const [sheets, { lookOf }] = await Promise.all([Promise.all(paths.map(read)), import('../kit/look.ts')]);
  const declared = sheets.toReversed().flatMap(({ faces }) => faces);
  const look = await lookOf({
    sheets,
    guide,
    logo,
    fontFiles,
    faces: [...ours.flatMap(({ faces }) => faces), ...declared],
  });
  const givers = Object.values(look.given).flatMap(({ file }) => (file === logo ? [] : file));
  return {
    ...look,
    faces: [...declared, ...look.faces],
    files: [...new Set([...paths, ...givers])],
    warnings: [...sheets.flatMap((sheet) => (sheet.isApplied ? sheet.warnings : [])), ...look.warnings],
    referredTo: sheets.flatMap(({ referredTo }) => referredTo),
  };
}

/** Our palette, blocks and layout, then the team's own, which can therefore override them. A missing file's path is empty. */
async function combine(...own: string[]): Promise<KitStyles> {
  const [stylesheet = '', layout = '', guide = '', logo = '', ...fontFiles] = own;
  const bundled = ['brand.css', 'templates/blocks.css', ...(layout ? [] : ['templates/layout.css'])];
  const ours = await Promise.all(bundled.map((name) => readSheet(bundledFile(name))));
  const theirs = own.some(Boolean)
    ? await ownStyles(ours, [stylesheet, layout].filter(Boolean), guide, logo, fontFiles)
    : undefined;
  const sheets = theirs ? [...ours, theirs] : ours;
  const css = sheets.map((sheet) => sheet.css);
  if (theirs) css.push((await import('./legible.ts')).legibleTheme(css));
  const keyOf = ({ family, weight = '400', style = 'normal', range }: Face): string =>
    `${family} ${weight} ${style} ${range}`;
  return {
    css: css.join('\n'),
    faces: [...new Map(sheets.flatMap(({ faces }) => faces).map((face) => [keyOf(face), face])).values()],
    files: sheets.flatMap(({ files }) => files),
    warnings: sheets.flatMap(({ warnings }) => warnings),
    // The first sheet is ours, and nobody edits its fonts.
    referredTo: sheets.slice(1).flatMap(({ referredTo }) => referredTo),
    given: theirs?.given ?? {},
  };
}

const combined = cachedByFiles(combine, ({ referredTo }) => referredTo);

export async function loadStyles(kit: Kit): Promise<KitStyles> {
  const own = kit.folder
    ? [kit.ownStylesheet(), kit.own('templates/layout.css'), kit.ownGuide(), kit.logo(), ...kit.ownFonts()]
    : [];
  const styles = await combined(...own.map((path) => path ?? ''));
  const spare = kit
    .ownFilesIn('fonts')
    .filter((path) => FONT_FILE.test(path) && !styles.faces.some((face) => face.path === path));
  return { ...styles, faces: [...styles.faces, ...spare.map((path) => ({ path }))] };
}
