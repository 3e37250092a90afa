import { basename, relative } from 'node:path';
import { TEMPLATES } from '../document/choices.ts';
import { loadStyles } from '../document/styles.ts';
import type { Kit } from '../kit.ts';
import { loadRules } from '../lint/rules.ts';
import { FONT_FILE, GUIDE_NAME, isApplied, LICENCE_FILE, LOGO_NAME, PICTURE_FILE } from './discovery.ts';

/** Where setting up a brand keeps the company's own guide, which documents do not read. */
export const REFERENCE_FOLDER = 'reference';

/** `file` is relative to the kit. Without one, the part is built in. */
export type Part = { what: string; value?: string; file?: string; as?: string };
export type Account = { folder?: string; parts: Part[]; unused: { file: string; reason: string }[]; gaps: string[] };

const ROLE_NAMES: Record<string, string> = {
  accent: 'Main colour',
  ink: 'Text colour',
  muted: 'Label colour',
  tint: 'Call-out background',
  surface: 'Table background',
  line: 'Line colour',
  danger: 'Error colour',
  'font-body': 'Text font',
  'font-heading': 'Heading font',
  'font-code': 'Code font',
};
const ALWAYS_LISTED = ['accent', 'font-body'];
const TEMPLATE_FILES = [...TEMPLATES, 'footer'].map((name) => `templates/${name}.html`);

function whyUnused(file: string, hasLogo: boolean): string {
  if (PICTURE_FILE.test(file))
    return hasLogo ? 'Another picture is the logo.' : 'If this is the logo, put "logo" in its name.';
  if (LOGO_NAME.test(file)) return 'A logo must be an SVG, PNG, JPEG or WebP file.';
  if (FONT_FILE.test(file)) return 'Documents do not use this font or weight.';
  if (/\.css$/i.test(file)) return 'Another stylesheet was read.';
  if (/\.(?:pdf|docx?|pptx?)$/i.test(file) && GUIDE_NAME.test(file))
    return 'A guide is read only as Markdown or plain text.';
  return 'Documents have no use for it.';
}

/** Which of the kit's files gave what, and which gave nothing. `gaps` is what a team would not expect to be missing. */
export async function accountOf(kit: Kit): Promise<Account> {
  const { folder } = kit;
  if (!folder) return { parts: [], unused: [], gaps: [] };
  const [styles, rules] = await Promise.all([loadStyles(kit), loadRules(kit, 'strict')]);
  const [logo, guide, stylesheet] = [kit.logo(), kit.ownGuide(), kit.ownStylesheet()];
  const own = kit.ownFiles();
  const whole = (what: string, paths: (string | undefined)[]): Part[] =>
    paths.flatMap((file) => (file && own.includes(file) ? { what, file } : []));
  const fontsUsed = styles.faces.filter(({ family }) => family).map(({ path }) => path);
  const parts: Part[] = [
    logo ? { what: 'Logo', file: logo } : { what: 'Logo', value: rules.company ? 'none; the name stands in' : 'none' },
    { what: 'Name in strict checks', value: rules.company?.name ?? 'not set', file: rules.company?.file },
    ...Object.entries(ROLE_NAMES).flatMap(([role, what]) => {
      const given = styles.given[role];
      if (given) return { what, ...given, value: given.value.replaceAll('"', '') };
      return ALWAYS_LISTED.includes(role) ? { what, value: 'built in' } : [];
    }),
    ...whole('Guide', [guide]),
    ...whole(stylesheet && isApplied(stylesheet) ? 'Stylesheet' : 'Stylesheet, for colours and fonts only', [
      stylesheet,
    ]),
    ...whole('Font file', fontsUsed),
    ...whole(
      'Font for other scripts',
      styles.faces.map(({ path }) => (fontsUsed.includes(path) ? undefined : path)),
    ),
    ...whole('Wording rules', rules.files),
    ...whole(
      'Layout',
      [...TEMPLATE_FILES, 'templates/layout.css'].map((name) => kit.own(name)),
    ),
  ];
  const used = new Set([...parts.map(({ file }) => file), ...styles.referredTo]);
  const unused = own
    .filter((path) => !used.has(path) && !LICENCE_FILE.test(basename(path)))
    .map((path) => relative(folder, path))
    .filter((file) => file !== REFERENCE_FOLDER)
    .map((file) => ({ file, reason: whyUnused(file, logo !== undefined) }));
  return {
    folder,
    parts: parts.map(({ file, ...part }) => ({ ...part, ...(file && { file: relative(folder, file) }) })),
    unused,
    gaps: logo || rules.company ? [] : ['The kit has no logo, so documents show none.'],
  };
}
