import { readTextFile } from '../../base/files.ts';
import { withoutComments } from '../comments.ts';
import { cachedByFiles } from '../file-cache.ts';
import { markOf } from '../kit/mark.ts';
import { type Kit, MAX_KIT_FILE_BYTES } from '../kit.ts';
import type { Finding } from '../lint/finding.ts';
import { lintProse } from '../lint/lint.ts';
import { proseOfText, proseOfTitle, proseOfTree } from '../lint/prose.ts';
import { loadRules, type Rules } from '../lint/rules.ts';
import { asPrinted } from '../markdown/read.ts';
import { parseMarkdown } from '../markdown.ts';
import { locator, sourceOf } from '../positions.ts';
import { bodyHtml } from './body.ts';
import { FIELDS, MARGIN, PAGE_SIZES, type Paper } from './choices.ts';
import type { Draft, Warning } from './draft.ts';
import { takeFront } from './front.ts';
import { attribute, direction, escapeHtml, fillTemplate } from './html.ts';
import { type Face, loadStyles } from './styles.ts';
import { wordsIn } from './words.ts';

const MAX_FOOTER_TITLE = 80;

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
  hasCover: boolean;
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
  const [tree, rules, styles, [template = '', footer = '']] = await Promise.all([
    parseMarkdown(visible.text).then((parsed) => asPrinted(visible.text, parsed)),
    loadRules(kit, draft.mode ?? 'default'),
    loadStyles(kit),
    Promise.all(templatePaths.map((path) => readTemplate(path))),
  ]);

  const findings = [
    ...(await lintFields(draft, rules)),
    ...(await lintProse(source, proseOfTree(visible, tree), rules)),
  ];

  const warnings = [...styles.warnings];
  if (visible.unclosed) warnings.push(UNCLOSED_COMMENT);
  const { fields, label, paper, lang, hasCover, ...settings } = takeFront(draft, tree, warnings);
  const words = wordsIn(lang);
  const width = PAGE_SIZES[paper].width - MARGIN.left - MARGIN.right;
  const locate = locator(source);
  const lineOf = (offset: number): number => locate(visible.toSource(offset)).line;
  const body = await bodyHtml(tree, {
    source: visible.text,
    lineOf,
    folder,
    width,
    undrawable,
    css: styles.css,
    lang,
    words,
    ...settings,
  });
  const mark = await markOf(kit, rules.company?.name, undrawable);
  warnings.push(...mark.warnings);
  const given = { ...draft, subtitle: fields.subtitle, label, cover: hasCover, body: true };
  for (const name of [...FIELDS, 'subtitle', 'label', 'cover', 'body'] as const) {
    const slot = name === 'label' ? `label_${draft.template}` : name;
    if (given[name] && !new RegExp(`\\{\\{[\\s#]*${slot}\\s*\\}\\}`).test(template)) {
      const lack = kit.own(`templates/${draft.template}.html`)
        ? `${templatePaths[0]} has no {{${slot}}}`
        : `The ${draft.template} template has no ${name}`;
      warnings.push({ code: 'template.no-place', message: `${lack}, so the ${name} is not printed.` });
    }
  }

  const title = [...fields.title];
  const values = {
    ...Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, attribute(value)])),
    ...Object.fromEntries(Object.entries(words).map(([name, word]) => [`label_${name}`, word])),
    ...(label !== undefined && { [`label_${draft.template}`]: attribute(label) }),
    cover: hasCover ? `height:${Math.floor(PAGE_SIZES[paper].height) - MARGIN.top - MARGIN.bottom - 2}px` : '',
    short_title: escapeHtml(
      title.length > MAX_FOOTER_TITLE ? `${title.slice(0, MAX_FOOTER_TITLE).join('')}…` : fields.title,
    ),
    title_direction: direction(fields.title),
    logo: mark.uri,
    body: body.html,
  };
  const filled = (markup: string): string => fillTemplate(mark.place(markup), values);
  return {
    // A stated width spares the engine a pass to measure it.
    html: `<div class="document ${draft.template}" style="width:${width}px">${filled(template)}</div>`,
    footer: `<div class="document" style="width:100%;padding:0 ${MARGIN.right}px 0 ${MARGIN.left}px">${filled(footer)}</div>`,
    css: styles.css,
    faces: styles.faces,
    paper,
    hasCover: hasCover && template.includes('{{#cover}}'),
    title: fields.title,
    author: fields.author || undefined,
    lang,
    findings,
    warnings: [...warnings, ...body.warnings],
    files: [...templatePaths, ...styles.files, ...mark.files, ...rules.files, ...body.files],
    inputs: [...styles.referredTo, ...body.referredTo],
  };
}
