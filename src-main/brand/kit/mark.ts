import { basename } from 'node:path';
import type { Warning } from '../document/draft.ts';
import { escapeHtml } from '../document/html.ts';
import { readPicture, withUprightLogo } from '../document/images.ts';
import { cachedByFiles } from '../file-cache.ts';
import type { Kit } from '../kit.ts';
import { LOGO_NAME, possibleLogos } from './discovery.ts';

const LOGO_SECTION = /\{\{#logo\}\}.*?\{\{\/logo\}\}/gs;
const NAME_STYLE = 'font-family:var(--font-heading),Inter;font-size:18px;line-height:26px;font-weight:600';

/** What heads a document. `place` readies a template for it, and `uri` is that template's `{{logo}}`. */
type Mark = { place(template: string): string; uri?: string; warnings: Warning[]; files: string[] };

const readLogo = cachedByFiles(readPicture);

/** Files that their owner may take to be the logo. */
function passedOver(kit: Kit): Warning[] {
  const names = kit.ownFiles().map((path) => basename(path));
  const candidates = new Set([...names.filter((name) => LOGO_NAME.test(name)), ...possibleLogos(names)]);
  if (candidates.size === 0) return [];
  const listed = [...candidates].slice(0, 5).join(', ');
  const message = `None of ${listed} was taken as the logo. Save it in the kit as SVG, PNG, JPEG or WebP, with "logo" in its name.`;
  return [{ code: 'kit.no-logo', message }];
}

/** The kit's logo, or else the company's name. */
export async function markOf(kit: Kit, company: string | undefined, undrawable: ReadonlySet<string>): Promise<Mark> {
  // The template is filled afterwards, and must not find a field in the name.
  const name = `<div class="company" style="${NAME_STYLE}">${escapeHtml(company ?? '').replaceAll('{', '&#123;')}</div>`;
  const withName = (template: string): string => template.replace(LOGO_SECTION, () => name);
  const path = kit.logo();
  if (!path) return { place: withName, warnings: passedOver(kit), files: [] };
  const logo = await readLogo(path);
  if ('uri' in logo && !undrawable.has(logo.uri)) {
    return { place: (template) => withUprightLogo(template, logo), uri: logo.uri, warnings: [], files: [path] };
  }
  const message = `The logo ${path} was not drawn: ${'problem' in logo ? logo.problem : 'the file is damaged'}.`;
  return { place: withName, warnings: [{ code: 'image.not-drawn', message }], files: [path] };
}
