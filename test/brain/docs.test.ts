import { expect } from 'vitest';
import { test } from '../support/brain.ts';

const paths = async (call, input = {}) => (await call('brain_doc_list', input)).docs.map(({ path }) => path);
async function writeAll(call, ...all) {
  for (const path of all) await call('brain_doc_write', { path, content: `Text of ${path}` });
}

test('an overwrite keeps the earlier revision', async ({ call, fail }) => {
  await call('brain_doc_write', { path: 'log.monday', content: 'alpha', title: 'Monday' });
  expect(await call('brain_doc_write', { path: 'log.monday', content: 'beta' })).toMatchObject({ revision: 2 });
  expect(await call('brain_doc_write', { path: 'log.monday', content: 'beta' })).toMatchObject({
    revision: 2,
    changed: false,
  });
  expect(await call('brain_doc_read', { path: 'log.monday' })).toMatchObject({
    content: 'beta',
    title: 'Monday',
    revisions: [{ revision: 2 }, { revision: 1 }],
  });
  expect((await call('brain_doc_read', { path: 'log.monday', revision: 1 })).content).toBe('alpha');
  expect((await fail('brain_doc_read', { path: 'log.monday', revision: 3 })).code).toBe('doc.revision-not-found');
  expect((await call('brain_doc_search', { query: 'alpha' })).results).toEqual([]);
});

test('the second of two writers from one revision gets a conflict', async ({ call, fail }) => {
  await call('brain_doc_write', { path: 'plan', content: 'first', expected_revision: 0 });
  await call('brain_doc_write', { path: 'plan', content: 'from X', expected_revision: 1 });
  expect((await fail('brain_doc_write', { path: 'plan', content: 'from Y', expected_revision: 1 })).message).toContain(
    'is at revision 2',
  );
  expect((await call('brain_doc_read', { path: 'plan' })).content).toBe('from X');
});

test('the old path of a moved doc says where it went', async ({ call, fail }) => {
  await writeAll(call, 'ops.oncall');
  await call('brain_doc_move', { from: 'ops.oncall', to: 'eng.oncall' });
  expect((await fail('brain_doc_write', { path: 'ops.oncall', content: 'new' })).message).toContain(
    'moved to eng.oncall',
  );
  expect((await fail('brain_doc_read', { path: 'ops.oncall' })).code).toBe('doc.moved');
  expect(await paths(call)).toEqual(['eng.oncall']);
  await call('brain_doc_write', { path: 'ops.oncall', content: 'another doc', expected_revision: 0 });
  expect(await paths(call)).toEqual(['eng.oncall', 'ops.oncall']);
});

test('spellings of one path are one doc', async ({ call, fail }) => {
  await writeAll(call, 'Launch Plan', 'launch-plan', 'clips.XyZ9');
  expect(await paths(call)).toEqual(['clips.XyZ9', 'Launch Plan']);
  expect((await call('brain_doc_read', { path: 'clips.XyZ9' })).content).toBe('Text of clips.XyZ9');
  for (const path of ['a..b', 'a.%', '.', `${'a.'.repeat(40)}a`]) {
    expect((await fail('brain_doc_write', { path, content: 'x' })).code).toBe('doc.path-invalid');
  }
});

test('a subtree moves whole, with its links, or not at all', async ({ call, fail }) => {
  await writeAll(call, 'ops', 'ops.rota', 'ops.rota.night', 'ops2', 'ops-old', 'eng.rota.night');
  await call('brain_doc_link', { from: 'ops2', to: 'ops.rota', type: 'depends_on' });
  expect((await fail('brain_doc_move', { from: 'ops', to: 'eng' })).code).toBe('doc.exists');
  expect((await fail('brain_doc_move', { from: 'ops', to: 'ops.inner' })).code).toBe('doc.move-into-itself');
  expect(await paths(call, { prefix: 'ops' })).toEqual(['ops', 'ops.rota', 'ops.rota.night']);

  expect((await call('brain_doc_move', { from: 'ops', to: 'team.run' })).moved).toBe(3);
  expect(await paths(call, { prefix: 'team.*' })).toEqual(['team.run', 'team.run.rota', 'team.run.rota.night']);
  expect(await call('brain_doc_links', { path: 'ops2' })).toMatchObject({
    incoming: [],
    outgoing: [{ path: 'team.run.rota', type: 'depends_on' }],
  });
  expect((await call('brain_doc_links', { path: 'team.run.rota' })).incoming).toMatchObject([
    { path: 'ops2', type: 'depends_on' },
  ]);
  await call('brain_doc_move', { from: 'team.run', to: 'ops' });
  expect(await paths(call, { prefix: 'ops' })).toHaveLength(3);
});

test('a subtree can move up into paths that it leaves', async ({ call }) => {
  await writeAll(call, 'a.a', 'a.a.a');
  await call('brain_doc_move', { from: 'a.a', to: 'a' });
  expect((await call('brain_doc_read', { path: 'a.a' })).content).toBe('Text of a.a.a');
});

test('deleting a doc with children needs recursive', async ({ call, fail }) => {
  await writeAll(call, 'ops', 'ops.rota', 'opsx');
  await call('brain_doc_link', { from: 'opsx', to: 'ops', type: 'see' });
  expect((await fail('brain_doc_delete', { path: 'ops' })).code).toBe('doc.has-children');
  expect((await call('brain_doc_delete', { path: 'ops', recursive: true })).deleted).toBe(2);
  expect(await paths(call)).toEqual(['opsx']);
  expect((await call('brain_doc_links', { path: 'opsx' })).outgoing).toEqual([]);
  expect((await call('brain_doc_write', { path: 'ops', content: 'again' })).revision).toBe(1);
});

test('search gives the passage, and a prefix applies before the limit', async ({ call }) => {
  await call('brain_doc_write', {
    path: 'ops.keys',
    content: `${'Filler about nothing much. '.repeat(200)}The spare key is under the pot.`,
  });
  await call('brain_doc_write', { path: 'home.keys', content: 'spare key, spare key' });
  const { results } = await call('brain_doc_search', { query: 'spare key', prefix: 'ops', limit: 1 });
  expect(results).toMatchObject([{ path: 'ops.keys', passage: expect.stringContaining('under the pot') }]);
});

test('after edits and moves, a long doc is found by its current words and path alone', async ({ call }) => {
  const parts = Array.from({ length: 12 }, (_, n) => `Part word${n}. ${'Filler of little note. '.repeat(20)}`);
  const found = async (query) =>
    (await call('brain_doc_search', { query })).results.map(({ passage }) => passage).join();
  await call('brain_doc_write', { path: 'harbour.manual', content: parts.join('\n\n') });
  const edited = [parts[5], 'A new opening about herons.', ...parts.slice(0, 3), ...parts.slice(4)];
  await call('brain_doc_write', { path: 'harbour.manual', content: edited.join('\n\n') });
  await call('brain_doc_move', { from: 'harbour', to: 'airport' });
  for (const word of ['herons', 'word5', 'word11']) expect(await found(word)).toContain(word);
  expect([await found('word3'), await found('harbour')]).toEqual(['', '']);
  expect(await found('airport')).not.toBe('');
  await call('brain_doc_delete', { path: 'airport.manual' });
  expect([await found('filler'), (await call('brain_health')).domains]).toEqual(['', []]);
});
