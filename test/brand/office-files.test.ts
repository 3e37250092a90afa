import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { packagePath } from '../../src-main/base/paths.ts';
import { runCommand } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { write } from './support.ts';

const fixture = (name: string) => packagePath('test', 'sources', 'fixtures', name);

test('a PDF is linted by its pages, through the tool and the command', async ({ call, folder, home }) => {
  const markdown = '# Spring offer\n\nRates are steady.\n\n\\newpage\n\n## Terms\n\nOpen a savings account today.';
  const { path } = await call('frame_pdf_generate', {
    template: 'brief',
    markdown,
    output_path: join(folder, 'Offer.PDF'),
  });

  const { findings, note } = await call('frame_brand_lint', { path, mode: 'strict' });
  const printed = await runCommand(['lint', '--strict', path], { env: { FRAME_HOME: home } });

  expect(findings).toMatchObject([{ match: 'savings account', page: 2 }]);
  expect(note).toContain('footers');
  expect(printed).toMatchObject({ code: 1, stdout: expect.stringContaining('(page 2): ') });
});

test.for([
  ['handbook.docx', 'door card', undefined],
  ['launch.pptx', 'Basic', 3],
])('%s is linted, and the levels of its headings are not judged', async ([name, word, page], { call, folder }) => {
  const rules_path = write(folder, 'rules.yaml', `terms: [${word}]`);
  const { findings } = await call('frame_brand_lint', { path: fixture(name), rules_path });
  expect(findings.map(({ match, page }) => [match, page])).toEqual([[word, page]]);
});

test.for([
  ['scan.pdf', 'source.scan'],
  ['locked.pdf', 'source.encrypted'],
  ['gone.docx', 'file.missing'],
])('%s is refused, and never called clean', async ([name, code], { client }) => {
  const result = await client.callTool({ name: 'frame_brand_lint', arguments: { path: fixture(name) } });
  expect(result).toMatchObject({ isError: true, structuredContent: { error: { code } } });
});

test('a folder that is named like a file is refused as a folder', async ({ fail, folder }) => {
  const path = join(folder, 'Offer.pdf');
  mkdirSync(path);
  expect((await fail('frame_brand_lint', { path })).code).toBe('file.not-regular');
});
