import { expect } from 'vitest';

async function store(call, ...contents: string[]) {
  for (const content of contents) await call('brain_remember', { content });
}
const first = async (call, query: string) => (await call('brain_recall', { query })).results[0]?.content;

/** Searches that must work with and without a model. `test` provides `call`. */
export function searchCases(test) {
  test('words are found inside text without spaces', async ({ call }) => {
    const notes = {
      发布: '下周三发布新版本',
      大阪: '来週の会議は大阪で行います',
      数据库备份: '数据库的每日备份',
      서울: '회의는 서울에서 열립니다',
      ประชุม: 'พรุ่งนี้มีการประชุมทีม',
    };
    await store(call, ...Object.values(notes));
    for (const [query, note] of Object.entries(notes)) expect(await first(call, query)).toBe(note);
  });

  test('accents, case and elision do not matter', async ({ call }) => {
    const notes = {
      ecole: "L'école ferme en août",
      STRASSE: 'Die Straße ist gesperrt',
      договора: 'Договор подписан',
      مكتب: 'المكتب مغلق اليوم',
    };
    await store(call, ...Object.values(notes));
    for (const [query, note] of Object.entries(notes)) expect(await first(call, query)).toBe(note);
  });

  test('punctuation is never syntax', async ({ call }) => {
    await store(call, "We won't renew the lease", 'OPS-417 covers v2.10.3', 'OPS-418 covers v2.3.10');
    expect(await first(call, 'won’t renew')).toBe("We won't renew the lease");
    for (const query of ['OPS-417', 'v2.10.3']) expect(await first(call, query)).toBe('OPS-417 covers v2.10.3');
    for (const query of ['"', 'a:b', 'NOT', '(', '*', "'; drop table memories; --", '\\ & | ! <->']) {
      expect((await call('brain_recall', { query })).results).toBeInstanceOf(Array);
    }
  });

  test('a whole question finds its note', async ({ call }) => {
    await store(call, 'When did the rain stop?', 'Priya repainted the dock in May', 'The dock is closed');
    expect(await first(call, 'When did Priya repaint the dock?')).toBe('Priya repainted the dock in May');
  });

  test('a fact at the end of a long text is found as a passage', async ({ call }) => {
    const filler = Array.from({ length: 3_000 }, (_, n) => `filler${n % 97}`).join(' ');
    await store(call, `${filler}. The spare key is under the blue pot.`);
    const passage = await first(call, 'where is the spare key');
    expect(passage).toContain('under the blue pot');
    expect(passage.length).toBeLessThan(2_000);
  });

  test('filters on tags, author and date hold', async ({ call }) => {
    await call('brain_remember', {
      content: 'invoice one',
      author: 'Zoë',
      tags: ['paid'],
      occurred_at: '2025-01-05T18:00:00Z',
    });
    await call('brain_remember', { content: 'invoice two', author: 'Bo', occurred_at: '2025-02-05' });
    for (const filter of [{ tags: ['PAID'] }, { author: 'zoe' }, { until: '2025-01-05' }]) {
      expect((await call('brain_recall', { query: 'invoice', ...filter })).results).toMatchObject([
        { content: 'invoice one' },
      ]);
    }
    expect((await call('brain_recall', { query: 'invoice', since: '2025-02' })).results).toMatchObject([
      { content: 'invoice two' },
    ]);
  });

  test('an answer cites exact quotes, and an unrelated question gets none', async ({ call }) => {
    await store(call, ...Array.from({ length: 10 }, (_, n) => `Payroll run ${n} was approved by finance`));
    const content = 'The kiln fires on Tuesdays at dawn.';
    const { id } = await call('brain_remember', { content });
    const { answered, answer, citations } = await call('brain_ask', { question: 'When does the kiln fire?' });
    expect([answered, citations[0].n, citations[0].id]).toEqual([true, 1, id]);
    expect(answer).toContain('[1]');
    expect(content).toContain(citations[0].quote);
    expect(await call('brain_ask', { question: 'glacier melt rate' })).toMatchObject({
      answered: false,
      citations: [],
    });
  });
}
