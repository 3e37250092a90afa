import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { connectStdio, runCommand } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { png, write } from './support.ts';

const optionsFor = (folder: string, env = {}) => ({
  cwd: folder,
  env: { HOME: folder, USERPROFILE: folder, FRAME_HOME: join(folder, 'data'), ...env },
});

test('lint prints places or JSON, and exits 0, 1 or 2', async ({ folder }) => {
  write(folder, 'a.md', 'Hello.\n\nA seamless day');
  const lint = (args: string[], input?: string) => runCommand(['lint', ...args], { ...optionsFor(folder), input });

  const [clean, strict, partly] = await Promise.all([
    lint(['-'], 'We are a bank.'),
    lint(['--strict', '--json', '-'], 'We are a bank.'),
    lint(['gone.md', 'a.md']),
  ]);

  expect(clean).toMatchObject({ code: 0, stdout: '' });
  expect([strict.code, JSON.parse(strict.stdout).findings]).toMatchObject([1, [{ file: '-', severity: 'error' }]]);
  expect(partly).toMatchObject({ code: 2, stdout: expect.stringMatching(/^a\.md:3:3: warning: "seamless"/) });
  expect(partly.stderr).toContain('gone.md');
});

test('lint refuses UTF-16 from a pipe, which would come out clean', async ({ folder }) => {
  const input = Buffer.from('A seamless day', 'utf16le').toString();

  expect(await runCommand(['lint', '-'], { ...optionsFor(folder), input })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not UTF-8'),
  });
});

test('lint ends after naming a pattern that ran away', async ({ folder }) => {
  write(folder, 'rules.yaml', "terms:\n  - pattern: '(a+)+b'");

  expect(
    await runCommand(['lint', '--rules', 'rules.yaml', '-'], { ...optionsFor(folder), input: 'a'.repeat(50) }),
  ).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('brand.rule-too-slow'),
  });
});

test("tokens reads the frame-visuals checkout, unless the team's kit has a guide", async ({ folder }) => {
  const checkout = write(folder, 'code/frame-visuals/BRAND.md', '## 1. Palette\n\n- Ink: #000');
  write(folder, 'kit/BRAND.md', '## 1. Palette\n\n- Ink: #123');
  write(folder, 'kit/brand.css', ':root { --ink: #123 }');

  const [drifted, own] = await Promise.all(
    [{}, { FRAME_BRAND_DIR: 'kit' }].map((env) => runCommand(['tokens'], optionsFor(folder, env))),
  );

  expect(drifted).toMatchObject({ code: 1, stdout: expect.stringMatching(/brand\.css:\d+:3: drift: Ink/) });
  expect(drifted!.stdout).toContain(checkout);
  expect(own).toMatchObject({ code: 0, stdout: expect.stringContaining('In sync: 1 match') });
});

test('pdf writes beside the Markdown, and finds images there', async ({ folder }) => {
  write(folder, 'docs/a.png', png(4, 4));
  write(folder, 'docs/note.md', '---\ntemplate: Memo\n---\n# Office move\n\n![a](a.png)');
  const path = join(folder, 'docs', 'note.pdf');

  expect(await runCommand(['pdf', 'docs/note.md'], optionsFor(folder))).toEqual({
    code: 0,
    stdout: `${path}\n`,
    stderr: '',
  });
  expect(readFileSync(path, 'latin1')).toContain('Office move');
  expect(await runCommand(['pdf', 'docs/note.md'], optionsFor(folder))).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/already exists.*\n.*--overwrite/),
  });
});

test.for([
  ['---\namends: The lease\n---\n# Rent', [], 'addendum'],
  ['# Addendum No. 1', [], 'addendum'],
  ['# Addendum No. 1', ['-t', 'memo'], 'memo'],
  ['# Notes on the addendum', [], 'brief'],
] as const)('pdf lays out %j with %j as a %s', async ([markdown, options, template], { folder }) => {
  write(folder, 'a.md', markdown);
  const { stdout } = await runCommand(['pdf', 'a.md', '--json', ...options], optionsFor(folder));
  expect(JSON.parse(stdout).files[0]).toContain(`${template}.html`);
});

test('without native addons, a PDF lands in Downloads with its findings', async ({ folder }) => {
  const { call } = await connectStdio({ ...optionsFor(folder), nodeArgs: ['--no-addons'] });

  expect(
    await call('frame_pdf_generate', { template: 'brief', title: 'Café plan', markdown: 'A seamless day' }),
  ).toMatchObject({
    path: join(folder, 'Downloads', 'café-plan.pdf'),
    findings: [{ column: 3 }],
  });
});
