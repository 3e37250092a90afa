const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

export const escapeHtml = (text: string): string => text.replace(/[&<>"]/g, (character) => ESCAPES[character] ?? '');

// The PDF engine's parser reads a backslash before the closing quote as an escape.
export const attribute = (text: string): string => escapeHtml(text).replaceAll('\\', '&#92;');

const RIGHT_TO_LEFT = /^\P{L}*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u;

/** The engine has no `dir="auto"`, so the first letter decides here. */
export const direction = (text: string): string => (RIGHT_TO_LEFT.test(text) ? ' dir="rtl"' : '');

/** Fills `{{name}}`, and keeps `{{#name}}...{{/name}}` only if that value is set. Values are HTML, and are never read again. */
export function fillTemplate(template: string, values: Record<string, string | undefined>): string {
  return template.replace(/\{\{#(\w+)\}\}(.*?)\{\{\/\1\}\}|\{\{\s*(\w+)\s*\}\}/gs, (_, section, inner, name) => {
    const value = Object.hasOwn(values, section ?? name) ? values[section ?? name] : undefined;
    return section ? (value ? fillTemplate(inner, values) : '') : (value ?? '');
  });
}

export const PAGE_BREAK = '<div style="break-before:page"></div>';
/** Parts the blocks of a document that has footnotes, so that they can be set between them. */
export const BLOCK_MARK = '<!--block-->';
/** Takes no room, but reaches under what follows: so that never starts with a sliver at the foot of a page. */
export const GOOD_START = '<div class="good-start"></div>';

/** A box that stays on one page if it is short. */
export function keptWhole(tag: string, classes: string, attributes: string, inner: string): string {
  const isShort = inner.length < 1_500 && inner.split(/\n|<p|<br/).length <= 16;
  return `${isShort ? '' : GOOD_START}<${tag} class="${`${classes}${isShort ? ' short' : ''}`.trim()}"${attributes}>${inner}</${tag}>`;
}
