import { PAPERS, type Paper, TEMPLATES, templateOf } from '../../src-main/brand/document/choices.ts';
import { FIRST_DRAFT } from '../../src-main/panel/sample-drafts.ts';
import type { Draft } from './live-preview.ts';

const FRONT_MATTER = /^---\n((?:.*\n){0,50}?)---\n/;

/** What a text says of itself, in its front matter and first heading. */
function statedIn(markdown: string): Partial<Pick<Draft, 'title' | 'template' | 'paper'>> {
  const [whole = '', front = ''] = FRONT_MATTER.exec(markdown) ?? [];
  const stated = (key: string): string | undefined =>
    new RegExp(`^${key}: *["']?([^"'\\n]+)`, 'im').exec(front)?.[1]?.trim();
  const title = stated('title') ?? /^\s*# (.*)/.exec(markdown.slice(whole.length))?.[1];
  const template = templateOf({ title, template: stated('template'), amends: stated('amends') });
  return {
    title,
    template: TEMPLATES.find((name) => name === template),
    paper: PAPERS.find((name) => name === stated('paper')?.toLowerCase()),
  };
}

/** The paper that a draft is printed on. */
export const paperOf = ({ paper, markdown }: Draft): Paper => paper ?? statedIn(markdown).paper ?? 'letter';

/** The change that a new text makes. The fields follow what it newly says of itself, and can be set otherwise afterwards. */
export function withOwnSettings(draft: Draft, markdown: string): Partial<Draft> {
  const [before, { title, template, paper }] = [statedIn(draft.markdown), statedIn(markdown)];
  return {
    markdown,
    // A memo pasted over the sample is not to be called "Your first document".
    ...(title !== undefined && draft.title === FIRST_DRAFT.title && { title: '' }),
    ...(template && template !== before.template && { template }),
    ...(paper && paper !== before.paper && { paper }),
  };
}
