import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { serve } from '../server/support.ts';
import { test } from '../support/fixtures.ts';

/** Every tool that writes and says that it destroys nothing, under the reason why that is so with any arguments. */
const HARMLESS_WRITERS = {
  'only adds':
    'brain_remember brain_link brain_kg_add brain_doc_link brain_auth frame_team_synthesize brings_create_document frame_pdf_preview_html',
  'keeps what was there, as history': 'frame_brand_setup brain_doc_write brain_kg_invalidate',
  'is taken back by another call': 'brain_pin brain_doc_move',
  'is taken back by brings_undo': `brings_create_frame brings_create_rectangle brings_create_ellipse brings_create_text
    brings_set_node_properties brings_transform_nodes brings_group_nodes brings_ungroup_node brings_move_nodes brings_edit_page`,
};

test('a tool denies that it destroys only for a stated reason', async ({ client }) => {
  const { tools } = await client.listTools();
  const denying = tools.filter(({ annotations }) => annotations!.destructiveHint === false).map(({ name }) => name);

  expect(denying.sort()).toEqual(Object.values(HARMLESS_WRITERS).join(' ').split(/\s+/).sort());
});

test('an argument that overwrites, writes a file or uploads shows in the hints', async ({ client }) => {
  for (const { name, inputSchema, annotations } of (await client.listTools()).tools) {
    const takes = (pattern: RegExp) => Object.keys(inputSchema.properties ?? {}).some((key) => pattern.test(key));
    if (takes(/overwrite|force|recursive|erase/i)) expect(annotations, name).toMatchObject({ destructiveHint: true });
    if (takes(/^output_?path$/i)) expect(annotations, name).toMatchObject({ readOnlyHint: false });
    if (takes(/^(?:share|upload|publish)$/i))
      expect(annotations, name).toMatchObject({ readOnlyHint: false, openWorldHint: true });
  }
});

test('the tools that do replace a file say so', async ({ client, call, folder }) => {
  const { tools } = await client.listTools();
  await call('brings_create_document', { path: 'a.json' });
  for (const [name, file, input] of [
    ['frame_pdf_generate', 'a.pdf', { template: 'memo', title: 'T', markdown: '', output_path: 'a.pdf' }],
    ['brings_render', 'a.svg', { path: 'a.json', outputPath: 'a.svg' }],
  ] as const) {
    writeFileSync(join(folder, file), 'mine');
    await call(name, { ...input, overwrite: true });
    expect(readFileSync(join(folder, file), 'utf8')).not.toBe('mine');
    expect(tools.find((tool) => tool.name === name)?.annotations?.destructiveHint).toBe(true);
  }
});

test('on a team, a PDF is uploaded only when asked', async ({ connect, folder }) => {
  const { url, key, store } = await serve(join(folder, 'server'));
  const { call } = await connect({ BRAIN_URL: url, BRAIN_API_KEY: await key('acme', 'write') });
  const input = { template: 'memo', title: 'Salaries', markdown: 'Private.', output_path: './' };

  const local = await call('frame_pdf_generate', input);
  expect([local.url, local.sharing]).toEqual([undefined, expect.stringContaining('share: true')]);
  expect(await store.files.list('acme')).toEqual([]);

  expect((await call('frame_pdf_generate', { ...input, share: true })).url).toContain('/files/');
  expect(await store.files.list('acme')).toHaveLength(1);
});
