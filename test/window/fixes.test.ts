import { expect, test } from 'vitest';
import { Kit } from '../../src-main/brand/kit.ts';
import { lintMarkdown } from '../../src-main/brand/lint/lint.ts';
import { loadRules } from '../../src-main/brand/lint/rules.ts';
import { BLOCKS, blockAt, settingIn } from '../../src-renderer/preview/blocks.ts';
import { type Edit, fixOf } from '../../src-renderer/preview/fixes.ts';
import { locate } from '../../src-renderer/preview/spans.ts';

const applied = (source: string, { start, end, text }: Edit) => source.slice(0, start) + text + source.slice(end);

test.for([
  ['Simply send the form.', 'Send the form.'],
  ['Done. Basically, it works.', 'Done. It works.'],
  ['- Obviously we agree', '- We agree'],
  ['It is worth noting that fees fell.', 'Fees fell.'],
  ['It is a truly excellent year.', 'It is an excellent year.'],
  ['The plan is, frankly, late.', 'The plan is late.'],
  ['In May, frankly, we slipped.', 'In May, we slipped.'],
  ['It works, honestly.', 'It works.'],
  ['We won!!!', 'We won!'],
  ['Really?!', 'Really?'],
  ['Balance: -$0.00', 'Balance: $0.00'],
  ['Late due to the\nfact that it rained.', 'Late because it rained.'],
  ['# One\n\n# Two', '# One\n\n## Two'],
  ['# One\n\nTwo\n===', '# One\n\n## Two'],
  ['## One\n\n#### Two', '## One\n\n### Two'],
  ['## 🚀 Launch', '## Launch'],
  ['## Launch.', '## Launch'],
  ['## Our Team’s New Plan For Toronto: The Next Steps', '## Our team’s new plan for Toronto: The next steps'],
  ['## QUARTERLY REPORT FOR ACME', '## Quarterly report for ACME'],
  ['A seamless day.', undefined],
  ['It is **truly** late.', undefined],
])('the fix for %j gives %j', async ([source, expected]) => {
  const findings = await lintMarkdown(source!, await loadRules(new Kit({}), 'default'));
  expect(findings).toHaveLength(1);

  const fix = fixOf(locate(findings, source!, source!)[0]!, source!);

  expect(fix && applied(source!, fix)).toBe(expected);
});

test('a block stands apart, and takes no text away', () => {
  const source = 'One line.\nNext.';

  expect(applied(source, blockAt('[TOC]', source, { from: 0, to: 3 }))).toBe('One line.\n\n[TOC]\n\nNext.');
  expect(applied(source, blockAt(BLOCKS.Note, source, { from: 0, to: 15 }))).toBe(
    '> [!NOTE]\n> One line.\n> Next.\n\n',
  );
});

test('a setting joins the front matter that is there', () => {
  const source = '---\nlang: fr\ncover: false\n---\nText';

  expect(applied(source, settingIn('cover: true', source))).toBe('---\nlang: fr\ncover: true\n---\nText');
  expect(applied(source, settingIn('numbering: legal', source))).toContain('false\nnumbering: legal\n---');
});
