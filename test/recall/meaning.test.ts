import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { searchCases } from '../brain/search-cases.ts';
import { describeWith } from '../support/parts.ts';
import { referenceCases } from './reference-cases.ts';
import { hasModel, testWithModel } from './support.ts';

describeWith('the embedding model', hasModel, 'with the default model', () => {
  const test = testWithModel();
  const remember = async (call, ...contents: string[]) => {
    for (const content of contents) await call('brain_remember', { content });
  };

  // That case's filler takes long to embed, and the one below covers it.
  searchCases((name, run) => name.includes('end of a long text') || test(name, run));
  referenceCases(test);

  test('a ruling is found for its task in other words, and not for another task', async ({ call }) => {
    const task = 'Email lapsed customers about the spring sale';
    await call('brain_ruling_record', {
      task,
      reasoning: 'They have withdrawn consent to marketing.',
      ruling: 'veto',
      conditions: [],
    });
    await call('brain_recall', { query: task });
    const found = async (task: string) => (await call('brain_ruling_find', { task })).rulings;
    expect(await found('Send a win-back newsletter to people who stopped buying')).toMatchObject([{ task }]);
    expect(await found('Raise the delivery fee')).toEqual([]);
  });

  test('a paraphrase finds its note and says why, and unrelated notes stay out', async ({ call }) => {
    await remember(call, 'The delivery van is due for its annual service', 'Tomas is allergic to peanuts');
    const { results } = await call('brain_recall', { query: 'vehicle maintenance' });
    expect(results).toMatchObject([
      { content: expect.stringContaining('van'), why: { terms: [], signals: ['meaning'] } },
    ]);
    expect(results[0].why.similarity).toBeGreaterThan(0.2);
  });

  test("text past the model's window is found by meaning alone", async ({ call }) => {
    const filler = 'the committee went over the figures and then moved on to the next item '.repeat(215);
    await remember(call, `${filler}\n\nThe spare key is under the blue pot.`, 'Lunch is at noon');
    for (const query of ['where is the spare key', 'what is hidden beneath the flower planter']) {
      expect((await call('brain_recall', { query })).results[0]?.content).toContain('under the blue pot');
    }
  });

  test('a language that the model does not know goes by keywords', async ({ call }) => {
    await remember(call, 'Die Gehälter werden am Monatsende überwiesen', 'Der Aufzug bleibt bis Freitag gesperrt');
    const { results } = await call('brain_recall', { query: 'Wann werden die Gehälter überwiesen?' });
    expect(results).toMatchObject([{ why: { signals: ['keywords'] } }]);
    expect((await call('brain_ask', { question: 'Wie schnell schmelzen die Gletscher?' })).answered).toBe(false);
  });

  // The questions are model-labelled. docs/recall.md gives the figures; these floors catch a fall.
  test.for([
    ['team-notes', 0.6, 0.88],
    ['more-team-notes', 0.6, 0.88],
    ['bakery-notes', 0.33, 0.8],
    ['charity-notes', 0.33, 0.7],
    ['farm-notes', 0.4, 0.8],
  ] as const)(
    'questions on %s get the right note, or no answer',
    async ([set, leastCited, leastAbstained], { call }) => {
      const lines = readFileSync(join(import.meta.dirname, 'fixtures', `${set}.jsonl`), 'utf8')
        .trim()
        .split('\n');
      const rows = lines.map((line) => JSON.parse(line));
      await remember(call, ...rows.flatMap(({ note }) => note ?? []));
      let [cited, abstained] = [0, 0];
      for (const { question, note } of rows) {
        const { answered, citations } = await call('brain_ask', { question });
        if (note) cited += Number(citations.some(({ quote }) => quote === note));
        else abstained += Number(!answered);
      }
      expect(cited / (rows.length / 2)).toBeGreaterThanOrEqual(leastCited);
      expect(abstained / (rows.length / 2)).toBeGreaterThanOrEqual(leastAbstained);
    },
  );
});
