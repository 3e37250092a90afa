import { expect } from 'vitest';
import { jsonBytes, REPLY_BUDGET } from '../../src-main/base/budget.ts';
import { test } from '../support/brain.ts';

const contents = (memories) => memories.map(({ content }) => content);

test('a note is kept verbatim, with all that was said about it', async ({ call }) => {
  const content = '  Zoë said:\r\n\t"<b>don\'t</b>; -- %_" 🦉 \n';
  const given = { content, tags: ['Lease', 'q3'], tier: 1, author: 'Zoë', source: 'stand-up', metadata: { k: 1 } };
  const { id } = await call('brain_remember', { ...given, occurred_at: '2025-03-14' });
  const { memories } = await call('brain_list', { id });
  expect(memories).toMatchObject([{ ...given, id, domain: 'default', occurred_at: '2025-03-14T00:00:00.000Z' }]);
});

test('notes with the same opening stay apart', async ({ call }) => {
  const header = 'Shipping plan. '.repeat(20);
  const rail = await call('brain_remember', { content: `${header}ship by rail` });
  const barge = await call('brain_remember', { content: `${header}ship by barge` });
  expect(rail.id).not.toBe(barge.id);
  expect(contents((await call('brain_list')).memories)).toEqual([`${header}ship by barge`, `${header}ship by rail`]);
});

test('a repeat returns the first id and says so', async ({ call }) => {
  const note = { content: 'The kiln fires on Tuesdays' };
  const [first, second, third] = [
    await call('brain_remember', note),
    await call('brain_remember', note),
    await call('brain_remember', note),
  ];
  expect([first.created, second, third]).toEqual([
    true,
    { id: first.id, created: false },
    { id: first.id, created: false },
  ]);
  for (const change of [{ author: 'Bo' }, { source: 'chat' }, { occurred_at: '2025-01-01' }, { domain: 'other' }]) {
    expect((await call('brain_remember', { ...note, ...change })).created).toBe(true);
  }
});

test('a repeat keeps the tags and tier that it brings', async ({ call }) => {
  await call('brain_remember', { content: 'The kiln fires on Tuesdays', tags: ['kiln'] });
  await call('brain_remember', { content: 'The kiln fires on Tuesdays', tags: ['KILN', 'pottery'], tier: 1 });
  expect((await call('brain_recall', { query: 'pottery' })).results).toMatchObject([
    { tags: ['kiln', 'pottery'], tier: 1 },
  ]);
});

test('long text is one memory, and forgetting removes all of it', async ({ call }) => {
  const content = Array.from({ length: 200 }, (_, n) => `Sentence ${n} is of quartz.`).join(' ');
  const { id } = await call('brain_remember', { content });
  expect(await call('brain_list')).toMatchObject({ total: 1, memories: [{ id, content }] });
  expect((await call('brain_recall', { query: 'quartz' })).results).toHaveLength(1);
  await call('brain_forget', { id });
  expect((await call('brain_recall', { query: 'quartz' })).results).toEqual([]);
  expect((await call('brain_list')).total).toBe(0);
});

test('a memory too long for one reply is read whole in pages', async ({ call }) => {
  const content = '長い"文章"🦉\n'.repeat(8_000);
  const { id } = await call('brain_remember', { content });
  let read = '';
  let cursor;
  do {
    const page = await call('brain_list', { id, cursor });
    expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(REPLY_BUDGET);
    read += page.memories[0].content;
    cursor = page.next_cursor;
  } while (cursor);
  expect(read).toBe(content);
});

test('bad arguments name their field and store nothing', async ({ call, fail }) => {
  const cases: [object, string][] = [
    [{}, 'content is required'],
    [{ content: '  ' }, 'content: is empty'],
    [{ content: 'x', tier: 9 }, 'tier'],
    [{ content: 'a\0b' }, 'NUL'],
    [{ content: 'x'.repeat(1_000_001) }, 'over 1,000,000'],
    [{ content: 'x', occurred_at: '01/02/2024' }, 'day first or month first'],
    [{ content: 'x', occurred_at: '2024-02-30' }, 'not a date'],
    [{ content: 'x', domain: '*' }, 'only for searches'],
    [{ content: 'x', supersedes: 'nothing' }, 'No memory has the id'],
  ];
  for (const [input, words] of cases) expect((await fail('brain_remember', input)).text).toContain(words);
  expect((await call('brain_health')).memory_count).toBe(0);
});

test('lists and objects that arrive as strings are understood', async ({ call }) => {
  await call('brain_remember', { content: 'one', tags: ['a', 'b'], author: null });
  await call('brain_remember', { content: 'two', tags: '["a","b"]', tier: '1', metadata: '{"k":1}' });
  await call('brain_remember', {
    content: 'three',
    tags: 'a',
    triples: '[{"subject":"s","predicate":"p","object":7}]',
  });
  expect((await call('brain_list', { limit: '5' })).memories).toMatchObject([
    { tags: ['a'] },
    { tags: ['a', 'b'], tier: 1, metadata: { k: 1 } },
    { tags: ['a', 'b'] },
  ]);
  expect((await call('brain_kg_query', { entity: 's' })).facts).toMatchObject([{ object: '7' }]);
});

test('a credential is refused by its kind, and look-alikes are kept', async ({ call, fail }) => {
  const token = `ghp_${'Ab3x'.repeat(9)}`;
  const refused = await fail('brain_remember', { content: `Deploy with ${token}` });
  expect(refused.message).toContain('GitHub token');
  expect(refused.text).not.toContain(token);
  const key = ['-----BEGIN RSA', 'PRIVATE KEY-----\nabc'].join(' ');
  expect((await fail('brain_doc_write', { path: 'keys', content: key })).message).toContain('private key');
  expect((await fail('brain_kg_add', { subject: 'ci', predicate: 'uses', object: token })).code).toBe(
    'text.credential',
  );

  const harmless = `task-based-scheduling-for-the-whole-team at ${'9fceb02d0a'.repeat(4)} via brain_doc_write, see brain_dump_2025-03-14_team_meeting_notes.md`;
  await call('brain_remember', { content: harmless });
  expect(contents((await call('brain_list')).memories)).toEqual([harmless]);
});

test('domains are apart, whatever their case, and * spans them', async ({ call }) => {
  const { id } = await call('brain_remember', { content: 'invoice for clay', domain: 'Studio' });
  await call('brain_remember', { content: 'invoice for rent' });
  expect(contents((await call('brain_recall', { query: 'invoice', domain: 'studio' })).results)).toEqual([
    'invoice for clay',
  ]);
  expect((await call('brain_recall', { query: 'invoice', domain: '*' })).results).toHaveLength(2);
  expect(await call('brain_health', { domain: '*' })).toMatchObject({
    memory_count: 2,
    domains: [{ memory_count: 1 }, { memory_count: 1 }],
  });
  await call('brain_forget', { id });
  expect((await call('brain_health')).domains).toMatchObject([{ domain: 'default' }]);
});

test('a list pages through everything once, and filters', async ({ call }) => {
  for (let n = 1; n <= 25; n++) {
    await call('brain_remember', {
      content: `note ${n}`,
      tags: n % 5 ? ['50x'] : ['50%', 'Café'],
      occurred_at: `2025-01-${n}`,
    });
  }
  const first = await call('brain_list');
  const second = await call('brain_list', { cursor: first.next_cursor });
  expect(contents([...first.memories, ...second.memories])).toEqual(
    Array.from({ length: 25 }, (_, n) => `note ${25 - n}`),
  );
  expect(second.next_cursor).toBeUndefined();
  expect((await call('brain_list', { tags: ['50%', 'cafe'] })).total).toBe(5);
  expect((await call('brain_list', { tags: ['50%'] })).total).toBe(5);
  expect((await call('brain_list', { since: '2025-01-10', until: '2025-01-12' })).total).toBe(3);
  expect((await call('brain_list', { client: 'nobody' })).total).toBe(0);
});

test('several memories are forgotten at once, and an unknown id is an error', async ({ call, fail }) => {
  const ids = [
    (await call('brain_remember', { content: 'a' })).id,
    (await call('brain_remember', { content: 'b' })).id,
  ];
  expect(await call('brain_forget', { ids: [...ids, 'gone'] })).toMatchObject({ forgotten: 2, not_found: ['gone'] });
  expect((await fail('brain_forget', { id: ids[0] })).code).toBe('memory.not-found');
});

test('stats count calls and errors for each tool', async ({ call, fail }) => {
  await call('brain_remember', { content: 'a' });
  await fail('brain_remember', {});
  const { tools } = await call('brain_stats', { window: '7d' });
  const stats = tools.find(({ tool }) => tool === 'brain_remember');
  expect(stats).toMatchObject({ calls: 2, errors: 1 });
  expect(stats.p95_ms).toBeGreaterThanOrEqual(stats.p50_ms);
  expect(stats.estimated_tokens).toBeGreaterThan(0);
});

test('a long memory with many long tags is still read within the budget', async ({ call }) => {
  const tags = Array.from({ length: 50 }, (_, n) => `${n}${'語'.repeat(98)}`);
  const { id } = await call('brain_remember', { content: 'word '.repeat(8_000), tags });
  expect(jsonBytes(await call('brain_list', { id }))).toBeLessThan(REPLY_BUDGET);
});
