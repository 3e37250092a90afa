import type { Root } from 'mdast';
import { readTextFile } from '../../base/files.ts';
import { withoutComments } from '../comments.ts';
import { cachedByFiles } from '../file-cache.ts';
import { type Kit, MAX_KIT_FILE_BYTES } from '../kit.ts';
import type { Finding } from '../lint/finding.ts';
import { lintProse } from '../lint/lint.ts';
import { proseOfText, proseOfTitle, proseOfTree } from '../lint/prose.ts';
import { loadRules, type Rules } from '../lint/rules.ts';
import { parseMarkdown, slugOf, textOf } from '../markdown.ts';
import { sourceOf } from '../positions.ts';
import { frontMatterValues } from '../yaml-values.ts';
import { bodyHtml } from './body.ts';
import { FIELDS, type Field, MARGIN, PAGE_SIZES, type Paper } from './choices.ts';
import type { Draft, Warning } from './draft.ts';
import { attribute, direction, escapeHtml, fillTemplate } from './html.ts';
import { readPicture, withUprightLogo } from './images.ts';
import { type Face, loadStyles } from './styles.ts';

const MAX_FOOTER_TITLE = 80;
const CLI_KEYS = ['template', 'paper'];

const UNCLOSED_COMMENT = {
  code: 'comment.unclosed',
  message: 'A comment that starts with <!-- has no -->, so nothing after it is printed.',
};

/** The one source of both the preview and the PDF. */
export type Composed = {
  html: string;
  footer: string;
  css: string;
  faces: Face[];
  paper: Paper;
  title: string;
  author?: string;
  lang: string;
  findings: Finding[];
  warnings: Warning[];
  files: string[];
  /** The pictures and fonts that it refers to, whether or not they are there. */
  inputs: string[];
};

const readTemplate = cachedByFiles(async (path: string) =>
  (await readTextFile(path, MAX_KIT_FILE_BYTES)).replace(/<!--.*?-->/gs, '').replace(/(?<=>|\}\})\s*\n\s*/g, ''),
);
const readLogo = cachedByFiles(readPicture);

const oneLine = (text = ''): string => text.replace(/\s+/g, ' ').trim();

/** Takes front matter, and a first heading that repeats the title, out of the body. Arguments win over both. */
function takeFields(draft: Draft, tree: Root, warnings: Warning[]): Record<Field | 'lang', string> {
  const [first] = tree.children;
  const front = first?.type === 'yaml' ? frontMatterValues(first.value) : undefined;
  if (front) tree.children.shift();
  const stated = (name: string): string => oneLine(front?.find(({ key }) => key === name)?.value);
  const unused = front?.map(({ key }) => key).filter((key) => ![...FIELDS, ...CLI_KEYS, 'lang'].includes(key)) ?? [];
  if (unused.length > 0) {
    warnings.push({
      code: 'front-matter.not-printed',
      message: `This front matter is not printed: ${unused.join(', ').slice(0, 300)}.`,
    });
  }
  const entries = FIELDS.map((name) => [name, oneLine(draft[name]) || stated(name)]);
  const fields = Object.fromEntries(entries) as Record<Field, string>;
  const [top] = tree.children;
  if (
    top?.type === 'heading' &&
    top.depth === 1 &&
    top.children.every(({ type }) => /^(?:text|strong|emphasis|inlineCode)$/.test(type))
  ) {
    fields.title ||= oneLine(textOf(top));
    if (slugOf(textOf(top)) === slugOf(fields.title)) tree.children.shift();
  }
  // A contract's date is never guessed.
  if (draft.template === 'memo' || draft.template === 'brief') fields.date ||= today();
  return { ...fields, lang: /^[a-z]{2,3}(?:-[a-z\d]{2,8})*$/i.test(stated('lang')) ? stated('lang') : 'en' };
}

const MONTHS = 'January February March April May June July August September October November December'.split(' ');

// Intl would cost more to load than the whole preview takes.
function today(now = new Date()): string {
  return `${MONTHS[now.getMonth()]} ${now.getDate()}, ${now.getFullYear()}`;
}

async function lintFields(draft: Draft, rules: Rules): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const field of FIELDS) {
    const text = draft[field];
    if (!text) continue;
    const prose = field === 'title' ? proseOfTitle(text) : proseOfText(text);
    for (const finding of await lintProse(text, prose, rules)) findings.push({ ...finding, field });
  }
  return findings;
}

export async function compose(
  draft: Draft,
  kit: Kit,
  folder: string,
  undrawable: ReadonlySet<string> = new Set(),
): Promise<Composed> {
  const source = sourceOf(draft.markdown);
  const visible = await withoutComments(source);
  const templatePaths = [kit.file(`templates/${draft.template}.html`), kit.file('templates/footer.html')];
  const logoPath = kit.file('logo.svg', 'logo.png', 'logo.jpg', 'logo.jpeg', 'logo.webp');
  const [tree, rules, styles, logo, [template = '', footer = '']] = await Promise.all([
    parseMarkdown(visible.text),
    loadRules(kit, draft.mode ?? 'default'),
    loadStyles(kit),
    readLogo(logoPath),
    Promise.all(templatePaths.map((path) => readTemplate(path))),
  ]);

  const findings = [
    ...(await lintFields(draft, rules)),
    ...(await lintProse(source, proseOfTree(visible, tree), rules)),
  ];

  const warnings = [...styles.warnings];
  if (visible.unclosed) warnings.push(UNCLOSED_COMMENT);
  const { lang, ...fields } = takeFields(draft, tree, warnings);
  const paper = draft.paper ?? 'letter';
  const width = PAGE_SIZES[paper].width - MARGIN.left - MARGIN.right;
  const body = await bodyHtml(tree, { source: visible.text, folder, width, undrawable });
  const logoUri = 'uri' in logo && !undrawable.has(logo.uri) ? logo.uri : undefined;
  if (!logoUri) {
    const problem = 'problem' in logo ? logo.problem : 'the file is damaged';
    warnings.push({ code: 'image.not-drawn', message: `The logo ${logoPath} was not drawn: ${problem}.` });
  }
  for (const name of [...FIELDS, 'body'] as const) {
    if ((name === 'body' || draft[name]) && !new RegExp(`\\{\\{\\s*${name}\\s*\\}\\}`).test(template)) {
      warnings.push({
        code: 'template.no-place',
        message: `${templatePaths[0]} has no {{${name}}}, so the ${name} is not printed.`,
      });
    }
  }

  const title = [...fields.title];
  const values = {
    ...Object.fromEntries(FIELDS.map((name) => [name, attribute(fields[name])])),
    short_title: escapeHtml(
      title.length > MAX_FOOTER_TITLE ? `${title.slice(0, MAX_FOOTER_TITLE).join('')}…` : fields.title,
    ),
    title_direction: direction(fields.title),
    logo: logoUri,
    body: body.html,
  };
  const filled = (markup: string): string => fillTemplate(withUprightLogo(markup, logo), values);
  return {
    // A stated width spares the engine a pass to measure it.
    html: `<div class="document ${draft.template}" style="width:${width}px">${filled(template)}</div>`,
    footer: `<div class="document" style="width:100%;padding:0 ${MARGIN.right}px 0 ${MARGIN.left}px">${filled(footer)}</div>`,
    css: styles.css,
    faces: styles.faces,
    paper,
    title: fields.title,
    author: fields.author || undefined,
    lang,
    findings,
    warnings: [...warnings, ...body.warnings],
    files: [...templatePaths, ...styles.files, logoPath, ...rules.files, ...body.files],
    inputs: [...styles.referredTo, ...body.referredTo],
  };
}
