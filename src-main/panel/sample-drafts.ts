import type { Draft } from '../brand/document/draft.ts';

export const FIRST_DRAFT: Draft = {
  template: 'brief',
  title: 'Your first document',
  markdown: `Write in Markdown on the left, and watch the branded page follow.

## What to try

- Change the template or the paper size above.
- Paste or drop a picture, or add a chart from the Insert menu.
- Wording that strays from the brand voice is underlined, as when we utilize a long word to sound serious.
- Ask Claude for a preview of a document. It opens here, ready to edit.

| Template | Use it for |
| --- | --- |
| One-pager | A summary that fits on one page |
| Brief | A longer paper with sections |
| Memo | A note to named people |
| Addendum | A change to an agreement |
`,
};

/** Shows a brand's banner, headings, link, call-out and table at a glance. */
export const BRAND_SAMPLE: Draft = {
  template: 'one-pager',
  title: 'This is how your documents will look',
  author: 'your team',
  markdown: `## A heading

Text is in your font, with **bold**, *italics* and [a link](https://example.com) in your colour.

> A call-out sets one point apart from the rest.

## A table

| Quarter | Customers | Revenue |
| --- | ---: | ---: |
| First | 120 | $48,000 |
| Second | 164 | $65,600 |
| Third | 215 | $86,000 |
`,
};
