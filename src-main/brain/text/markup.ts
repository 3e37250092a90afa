// The parts of a doc's source that are not its words, and that the Markdown parser does not take out by itself.

const FENCED_OPENING = /^\s*(---|\+\+\+)[ \t]*[\r\n](.*?)[\r\n](?:\1|\.\.\.)[ \t]*(?=[\r\n]|$)/s;
const SETTING = /^[^:=]{1,60}[:=]/;
/** The rest of a value, a comment, a list item or a TOML table. */
const BESIDE_SETTINGS = /^(?:[\s#[\]{}"'-]|$)/;

/** Comments, and the template tags of site generators. One that is never closed ends the match, so each is read once. */
const CODE_OR_HIDDEN = /`+[^`]*`+|<!--.*?(?:-->|$)|\{%.*?(?:%\}|$)|<(script|style)\b.*?(?:<\/\1>|$)/gis;
const isHidden = (match: string): boolean => /(?:-->|%\}|<\/\w+>)$/.test(match);

const TAG = /<\/?[a-z][^<>]*>/gi;
const HTML_NAMES = `a b i p q s u br hr h1 h2 h3 h4 h5 h6 td th tr dd dl dt ol ul li em strong del ins sub sup small mark kbd code
  pre span div center table thead tbody tfoot caption details summary blockquote aside section figure figcaption html head body`;
const BARE_HTML_TAG = new RegExp(`^<(?:${HTML_NAMES.replace(/\s+/g, '|')})\\s*>$`, 'i');
/** `<customer name>` and `List<Order>` look like tags, but are words. */
const isMarkup = (tag: string): boolean => /^<\/|=|\/>$/.test(tag) || BARE_HTML_TAG.test(tag);

const CODE_OR_ADDRESS_OR_TAG =
  /`+[^`]*`+|(?<=\]\()[^\s()]+(?:\([^\s()]*\)[^\s()]*)?(?: "[^"]{0,300}")?(?=\))|<\/?[a-z][\w-]*(?:\s[^<>]*)?\/?>/gi;

/** Neither a letter nor a place to cut. */
export const MASK = '\u0001';
/** Longer markup, such as an image's data, would fill passages by itself. */
const LONGEST_QUOTED_MARKUP = 200;

/** Spaces in place of a text, so that offsets and lines stay as they were. */
export const blank = (text: string): string => text.replace(/[^\r\n]/g, ' ');

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** With spaces in its place. A doc may also begin with a rule, and then prose follows. */
export function withoutFrontMatter(source: string): string {
  const [matter = '', , body = ''] = FENCED_OPENING.exec(source) ?? [];
  const lines = body.split(/[\r\n]/).filter((line) => !BESIDE_SETTINGS.test(line));
  const isFrontMatter = lines.length > 0 && lines.every((line) => SETTING.test(line));
  return isFrontMatter ? blank(matter) + source.slice(matter.length) : source.replace(/^\ufeff/, ' ');
}

export const withoutHidden = (text: string, inItsPlace = (_hidden: string): string => ''): string =>
  text.replace(CODE_OR_HIDDEN, (match) => (isHidden(match) ? inItsPlace(match) : match));

export const withoutTags = (html: string): string => html.replace(TAG, (tag) => (isMarkup(tag) ? ' ' : tag));

const mask = (markup: string): string => (markup.length > LONGEST_QUOTED_MARKUP ? ' ' : MASK).repeat(markup.length);

/** The same length, with what is hidden, links' addresses and tags masked, so that a cut falls in none of them. */
export const withMarkupMasked = (text: string): string =>
  withoutHidden(text, mask).replace(CODE_OR_ADDRESS_OR_TAG, (match) =>
    match.startsWith('`') || (match.startsWith('<') && !isMarkup(match)) ? match : mask(match),
  );
