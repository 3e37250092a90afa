import MarkdownIt from 'markdown-it';
import { type MouseEvent, type ReactNode, useMemo } from 'react';
import { withoutFrontMatter, withoutHidden } from '../../src-main/brain/text/markup.ts';
import { api, useAction } from '../kit/api.ts';
import './rendered-doc.css';

/** Finds the address of the doc that a link's target names. */
type Env = { hrefOf(target: string): string | undefined };

const WEB = /^https?:\/\//i;
const WIKILINK = /^!?\[\[([^[\]|#\n]+)(?:#[^[\]|\n]*)?(?:\\?\|([^[\]\n]+))?\]\]/;

// HTML in a doc stays text, so everything in the result was escaped or written by these rules.
const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true });
const { escapeHtml } = markdown.utils;
const anchor = (href?: string): string => (href ? `<a href="${escapeHtml(href)}">` : '<a>');

markdown.inline.ruler.before('link', 'wikilink', (state, silent) => {
  const found =
    '[!'.includes(state.src.charAt(state.pos)) && WIKILINK.exec(state.src.slice(state.pos, state.pos + 500));
  if (!found) return false;
  if (!silent) Object.assign(state.push('wikilink', '', 0), { info: found[1], content: found[2] ?? found[1] });
  state.pos += found[0].length;
  return true;
});

const { rules } = markdown.renderer;
rules.wikilink = (tokens, at, _options, env) =>
  `${anchor((env as Env).hrefOf(tokens[at]?.info ?? ''))}${escapeHtml(tokens[at]?.content ?? '')}</a>`;
rules.link_open = (tokens, at, _options, env) => {
  const href = String(tokens[at]?.attrGet('href') ?? '');
  return anchor(WEB.test(href) ? href : (env as Env).hrefOf(markdown.normalizeLinkText(href)));
};
// A picture would have to be fetched, and its host would learn who reads the doc.
rules.image = (tokens, at) =>
  `<em class="muted">Picture${tokens[at]?.content ? `: ${escapeHtml(tokens[at].content)}` : ''}</em>`;
rules.text = (tokens, at) => escapeHtml(tokens[at]?.content ?? '').replace(/&lt;br ?\/?&gt;/gi, '<br>');
// The window allows no inline style.
rules.th_open = () => '<th>';
rules.td_open = () => '<td>';
rules.paragraph_open = (tokens, at) => (tokens[at]?.hidden ? '' : '<p dir="auto">');

export function RenderedDoc({ content, hrefOf }: Env & { content: string }): ReactNode {
  const html = useMemo(
    () => ({ __html: markdown.render(withoutHidden(withoutFrontMatter(content)), { hrefOf }) }),
    [content, hrefOf],
  );
  const open = useAction((url: string) => api.docs['open-link'].$post({ json: { url } }));
  function onClick(event: MouseEvent): void {
    const href = (event.target as Element).closest('a')?.getAttribute('href') ?? '';
    if (!WEB.test(href)) return;
    event.preventDefault();
    open.mutate(href);
  }
  // biome-ignore lint/security/noDangerouslySetInnerHtml: see the rules above.
  return <article className="rendered-doc" onClickCapture={onClick} dangerouslySetInnerHTML={html} />;
}
