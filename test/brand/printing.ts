import { afterAll } from 'vitest';
import { Studio } from '../../src-main/brand/studio.ts';

/** One engine for a file of tests: starting one is most of a short document's time. */
export function printer() {
  const studio = new Studio('unused');
  afterAll(() => studio.close());
  const draftOf = (markdown: string, more: object) => ({ template: 'memo', title: 'Test', markdown, ...more }) as const;
  const render = (markdown: string, more: object = {}, cwd = '.', settings = {}) =>
    studio.pdf(draftOf(markdown, more), { cwd, settings });
  async function preview(markdown: string, more: object = {}, cwd = '.', settings = {}) {
    const { html, ...review } = await studio.preview(draftOf(markdown, more), { cwd, settings });
    const body = html.slice(html.indexOf('<div class="body">'));
    return { ...review, body, text: textOfHtml(body) };
  }
  return { studio, render, preview };
}

/** With a line for each block. */
const textOfHtml = (html: string) =>
  html
    .replace(/<\/(?:p|div|h\d|td|th|pre)>|<br>/g, '\n')
    .replace(/(<span class="marker"[^>]*>[^<]*)/g, '$1 ')
    .replace(/<[^>]*>|\u2060/g, '')
    .replace(/&(lt|gt|quot|amp);/g, (_, name: string) => ({ lt: '<', gt: '>', quot: '"', amp: '&' })[name]!)
    .replace(/\n+/g, '\n')
    .trim();

export const fence = (lang: string, ...lines: string[]) => `\`\`\`${lang}\n${lines.join('\n')}\n\`\`\``;
