import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished } from 'vitest';
import { serve } from '../server/support.ts';
import { put } from '../sources/files.ts';
import { test } from '../support/fixtures.ts';
import { startRelay } from './relay.ts';

/** Ana's calls pass a relay that keeps all that she sends. Ben is a colleague. */
async function startMember(folder: string, connect: any, variables = {}) {
  const server = await serve(`${folder}/server`);
  const relay = await startRelay(server.url);
  const ana = await connect({
    BRAIN_URL: relay.url,
    BRAIN_API_KEY: await server.key('acme', 'write', 'ana'),
    ...variables,
  });
  return { server, relay, ana, ben: await server.connect('acme', 'write', 'ben') };
}

const texts = (items: any[]) =>
  items.map(
    ({ content, quote, passage, private: own }) => `${own ? 'private' : 'team'}: ${content ?? quote ?? passage}`,
  );

describe('a private note', () => {
  test('stays on this computer, as tier 0 does, and each write says where it went', async ({ folder, connect }) => {
    const { ana, ben, relay } = await startMember(folder, connect);
    const places = [];
    for (const note of [
      { content: 'I am interviewing at Zephyr.', private: true },
      { content: 'I am Ana, and I have dyslexia.', tier: 0 },
      { content: 'We are Acme, and we ship pallets.', tier: 0, private: false },
      { content: 'Standup is at 9.' },
    ])
      places.push((await ana.call('brain_remember', note)).kept_in);

    expect(places).toEqual(['this computer', 'this computer', 'team', 'team']);
    expect(texts((await ana.call('brain_wake_up')).memories)).toEqual([
      'private: I am Ana, and I have dyslexia.',
      'team: We are Acme, and we ship pallets.',
    ]);
    expect(await ana.call('brain_list')).toMatchObject({ total: 2, note: expect.stringContaining('private ones too') });
    expect((await ana.call('brain_list', { private: true })).total).toBe(2);
    expect((await ben.call('brain_list')).total).toBe(2);
    expect(relay.sent()).not.toMatch(/Zephyr|dyslexia/);
  });

  test('stays private when a repeat moves its deadline, until a call says otherwise', async ({ folder, connect }) => {
    const { ana, relay } = await startMember(folder, connect);
    const content = 'Send Zephyr my references.';
    const { id } = await ana.call('brain_remember', { content, due: '2031-05-02', private: true });

    const moved = await ana.call('brain_remember', { content, due: '2031-05-09' });

    expect(moved).toMatchObject({ id, was_due: '2031-05-02', kept_in: 'this computer' });
    expect(relay.sent()).not.toContain('Zephyr');
    expect((await ana.call('brain_remember', { content, private: false })).kept_in).toBe('team');
  });

  test('is not sent by a repeat while this computer’s brain cannot be read', async ({ folder, home, connect }) => {
    mkdirSync(home, { recursive: true });
    writeFileSync(`${home}/brain.db`, 'This is no database. '.repeat(500));
    const { ana, relay } = await startMember(folder, connect);

    expect(await ana.fail('brain_remember', { content: 'Send Zephyr my references.' })).toMatchObject({
      code: 'private.unchecked',
      fix: expect.stringMatching(/private: false.*Restore/),
    });
    for (const [tool, input] of [
      ['brain_remember', { content: 'Zephyr said yes.', supersedes: crypto.randomUUID() }],
      ['brain_doc_write', { path: 'Diary', content: 'Zephyr called.' }],
    ] as const)
      expect((await ana.fail(tool, input)).code).toBe('database.damaged');
    expect(relay.sent()).not.toContain('Zephyr');
    expect((await ana.call('brain_remember', { content: 'Standup is at 9.', private: false })).kept_in).toBe('team');
  });

  test('is still within reach after the member’s key is revoked', async ({ folder, connect }) => {
    const { ana, server } = await startMember(folder, connect);
    await ana.call('brain_remember', { content: 'Zephyr said yes.', private: true });
    await server.store.keys.revoke('ana');

    const refusal = await ana.fail('brain_ask', { question: 'What did Zephyr say?' });

    expect(refusal).toMatchObject({ code: 'credential.revoked', fix: expect.stringContaining('private: true') });
    expect((await ana.call('brain_recall', { query: 'Zephyr', private: true })).results).toHaveLength(1);
  });

  test('is refused by a server that a client calls by itself', async ({ folder, connect }) => {
    const { ben } = await startMember(folder, connect);
    for (const more of [{ private: true }, { tier: 0 }])
      expect((await ben.fail('brain_remember', { content: 'I am Ben.', ...more })).code).toBe('private.unavailable');
    expect((await ben.fail('brain_doc_write', { path: 'me', content: 'Ben', private: true })).code).toBe(
      'private.unavailable',
    );
    expect((await ben.call('brain_health', { domain: '*' })).domains).toEqual([]);
  });

  test('is read, corrected, linked, pinned and forgotten here, and never joined to a shared one', async ({
    folder,
    connect,
  }) => {
    const { ana, relay } = await startMember(folder, connect);
    const own = await ana.call('brain_remember', { content: 'My raise is 5%.', private: true });
    const shared = await ana.call('brain_remember', { content: 'Reviews are in May.' });

    const corrected = await ana.call('brain_remember', {
      content: 'My raise is 7%.',
      supersedes: own.id.toUpperCase(),
    });
    expect(corrected).toMatchObject({ private: true, kept_in: 'this computer' });
    expect((await ana.call('brain_traverse', { id: own.id })).total).toBe(2);
    expect((await ana.call('brain_pin', { id: corrected.id, tier: 1 })).kept_in).toBe('this computer');
    const { next_cursor } = await ana.call('brain_list', { private: true, limit: 1 });
    expect(texts((await ana.call('brain_list', { cursor: next_cursor })).memories)).toEqual([
      'private: My raise is 5%.',
    ]);
    for (const [tool, input] of [
      ['brain_link', { from_id: own.id, to_id: shared.id, relation: 'related' }],
      ['brain_remember', { content: 'My raise is 9%.', supersedes: corrected.id, private: false }],
      ['brain_remember', { content: 'My raise is 9%.', supersedes: shared.id, private: true }],
      ['brain_remember', { content: 'My raise is 9%.', supersedes: shared.id, tier: 0 }],
    ] as const)
      expect((await ana.fail(tool, input)).code).toBe('private.mixed');
    const forgotten = await ana.call('brain_forget', { ids: [corrected.id, shared.id], earlier: 'erase' });

    expect(forgotten).toMatchObject({ forgotten: 3, kept_in: 'team and this computer' });
    expect((await ana.fail('brain_list', { id: own.id })).code).toBe('memory.not-found');
    for (const secret of ['raise', own.id, corrected.id]) expect(relay.sent().toLowerCase()).not.toContain(secret);
  });

  test("that was also imported into the team's brain is the team's once the server has shown it", async ({
    folder,
    connect,
    call,
  }) => {
    const { id } = await call('brain_remember', { content: 'Invoices go out on the 1st.' });
    const { server, ana, ben } = await startMember(folder, connect);
    const { remember } = await import('../../src-main/brain/memories/remember.ts');
    const provenance = { created_at: new Date().toISOString(), created_by: null, client: 'import' };
    await remember(server.store.brain('acme').store, 'default', {
      id,
      content: 'Invoices go out on the 1st.',
      ...provenance,
    });

    expect(texts((await ana.call('brain_recall', { query: 'invoices' })).results)).toEqual([
      'team: Invoices go out on the 1st.',
    ]);
    expect((await ana.call('brain_remember', { content: 'Invoices go out on the 5th.', supersedes: id })).kept_in).toBe(
      'team',
    );
    expect((await ben.call('brain_recall', { query: 'invoices' })).results).toHaveLength(1);
  });

  test('is never shown to the language model', async ({ folder, connect }) => {
    let asked = 0;
    const model = createServer((_, response) => response.end(String(++asked))).listen(0, '127.0.0.1');
    onTestFinished(() => void model.close());
    await new Promise((resolve) => model.once('listening', resolve));
    const { ana } = await startMember(folder, connect, {
      FRAME_LLM_URL: `http://127.0.0.1:${(model.address() as any).port}`,
    });
    await ana.call('brain_remember', { content: 'My raise is 5%.', private: true });

    expect(texts((await ana.call('brain_ask', { question: 'What is my raise?' })).citations)).toEqual([
      'private: My raise is 5%.',
    ]);
    expect(asked).toBe(0);
  });
});

test('a private doc keeps its path private, and private: false reaches the team’s doc of that path', async ({
  folder,
  connect,
}) => {
  const { ana, ben, relay } = await startMember(folder, connect);
  await ana.call('brain_doc_write', { path: 'diary.june', content: 'Lisbon flat viewing.', private: true });
  await ana.call('brain_doc_write', { path: 'plan', content: 'My plan: leave for Lisbon.', private: true });
  await ben.call('brain_doc_write', { path: 'plan', content: 'Our plan: open an office in Porto.' });

  expect(await ana.call('brain_doc_write', { path: 'Diary/June', content: 'Lisbon flat signed.' })).toMatchObject({
    revision: 2,
    kept_in: 'this computer',
  });
  expect((await ana.call('brain_doc_move', { from: 'diary', to: 'journal' })).kept_in).toBe('this computer');
  expect((await ana.fail('brain_doc_write', { path: 'diary.june', content: 'Lisbon again.' })).code).toBe('doc.moved');
  expect(texts((await ana.call('brain_doc_search', { query: 'plan' })).results).sort()).toEqual([
    'private: My plan: leave for Lisbon.',
    'team: Our plan: open an office in Porto.',
  ]);
  expect((await ana.call('brain_doc_read', { path: 'plan' })).private).toBe(true);
  expect((await ana.call('brain_doc_read', { path: 'plan', private: false })).content).toContain('Porto');
  expect((await ana.fail('brain_doc_link', { from: 'roadmap', to: 'journal.june', type: 'see' })).code).toBe(
    'private.mixed',
  );
  expect((await ana.call('brain_doc_delete', { path: 'journal', recursive: true })).deleted).toBe(1);
  expect(relay.sent()).not.toMatch(/lisbon|diary|journal/i);
});

test('a doc is read by its file’s name in either brain, and a private name is not sent', async ({
  folder,
  connect,
}) => {
  const { ana, relay } = await startMember(folder, connect);
  const own = { 'Divorce (draft).md': 'Mine.', 'a/Biopsy.md': 'One.', 'b/Biopsy.md': 'Two.' };
  await ana.call('brain_import', { path: put(`${folder}/own`, own) });
  await ana.call('brain_import', { path: put(`${folder}/wiki`, { 'Fees & terms.md': 'Ours.' }), share: true });

  expect(await ana.call('brain_doc_read', { path: 'Divorce (draft).md' })).toMatchObject({
    content: 'Mine.',
    private: true,
  });
  expect((await ana.call('brain_doc_read', { path: 'wiki/Fees & terms.md' })).content).toBe('Ours.');
  expect(await ana.fail('brain_doc_read', { path: 'Biopsy.md' })).toMatchObject({
    code: 'doc.ambiguous',
    fix: expect.stringContaining('["a.Biopsy","b.Biopsy"]'),
  });
  expect(relay.sent()).not.toMatch(/divorce|biopsy/i);
});

describe('a search of both brains', () => {
  test('pages through every match once, best first', async ({ folder, connect }) => {
    const { ana } = await startMember(folder, connect);
    for (let at = 0; at < 14; at++)
      await ana.call('brain_remember', { content: `Pallet ${at} ${'is heavy '.repeat(at)}`, private: at % 3 === 0 });

    const found: any[] = [];
    let cursor: string | undefined;
    do {
      const page = await ana.call('brain_recall', { query: 'pallet', limit: 4, cursor });
      found.push(...page.results);
      cursor = page.next_cursor;
    } while (cursor);

    expect(found).toHaveLength(14);
    expect(new Set(found.map(({ id }) => id)).size).toBe(14);
    expect(found.filter((hit) => hit.private)).toHaveLength(5);
    expect(found.map(({ score }) => score)).toEqual(found.map(({ score }) => score).sort((a, b) => b - a));
  });

  test('answers with the versions of both, newest first and numbered once', async ({ folder, connect }) => {
    const { ana, ben } = await startMember(folder, connect);
    const say = (who: any, city: string, month: string, own?: boolean) =>
      who.call('brain_remember', {
        content: `The spring offsite is in ${city}.`,
        occurred_at: `2026-${month}-01`,
        private: own,
      });
    await say(ben, 'Oslo', '01');
    await say(ana, 'Bergen', '02', true);
    await say(ben, 'Turku', '03');
    await say(ana, 'Riga', '04', true);

    const { citations, answer } = await ana.call('brain_ask', { question: 'Where is the spring offsite?' });

    expect(texts(citations).map((text) => text.replace('The spring offsite is in ', ''))).toEqual([
      'private: Riga.',
      'team: Turku.',
      'private: Bergen.',
      'team: Oslo.',
    ]);
    expect(citations.map(({ n, may_replace }: any) => [n, may_replace])).toEqual([
      [1, [2, 3, 4]],
      [2, [3, 4]],
      [3, [4]],
      [4, undefined],
    ]);
    expect(answer).toContain('[1] (2026-04-01) is later than [2] (2026-03-01)');
  });

  test("tickets in one brain do not stand before the other's ticket that is asked for", async ({ folder, connect }) => {
    const { ana, ben } = await startMember(folder, connect);
    const about = (n: number) => `The badge reader is dead (OPS-${n}).`;
    await ben.call('brain_remember', { content: about(410), occurred_at: '2026-01-01' });
    for (const n of [411, 412]) await ana.call('brain_remember', { content: about(n), private: true });
    await ben.call('brain_remember', { content: about(413) });

    const { citations } = await ana.call('brain_ask', { question: 'Is the badge reader of OPS-410 dead?' });

    expect(texts(citations)).toEqual([`team: ${about(410)}`]);
  });

  test('cites the later of the two brains’ last meetings', async ({ folder, connect }) => {
    const { ana, ben } = await startMember(folder, connect);
    for (const month of ['01', '02', '03', '04']) {
      const doc = { path: `Ops meeting 2025-${month}-10`, content: `We ordered ${month} crates.` };
      await (month < '03' ? ben.call('brain_doc_write', doc) : ana.call('brain_doc_write', { ...doc, private: true }));
    }

    const { citations } = await ana.call('brain_ask', { question: 'What did we decide at the last ops meeting?' });

    expect(texts(citations)).toEqual(['private: We ordered 04 crates.']);
  });

  test('answers in no more words than one brain does', async ({ folder, connect }) => {
    const { ana, ben } = await startMember(folder, connect);
    for (let at = 0; at < 28; at++) {
      const content = `Refunds in region ${at}. ${Array.from({ length: 60 }, (_, word) => `w${at}x${word}`).join(' ')}`;
      await ana.call('brain_doc_write', { path: `refunds.r${at}`, content, private: at % 2 === 0 });
    }
    const question = { question: 'What are the refunds by region?' };
    const [both, alone] = [await ana.call('brain_ask', question), await ben.call('brain_ask', question)];

    expect(JSON.stringify(both).length).toBeLessThan(1.1 * JSON.stringify(alone).length);
    expect(new Set(both.citations.map((source: any) => source.private))).toEqual(new Set([true, undefined]));
  });

  test('lists what is due in both', async ({ folder, connect }) => {
    const { ana } = await startMember(folder, connect);
    const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
    await ana.call('brain_remember', { content: 'File the VAT return.', due: inDays(4) });
    await ana.call('brain_remember', { content: 'Book the dentist.', due: inDays(2), private: true });

    const { answer, citations } = await ana.call('brain_ask', { question: 'What is due?' });

    expect(texts((await ana.call('brain_wake_up')).due)).toEqual([
      'private: Book the dentist.',
      'team: File the VAT return.',
    ]);
    expect(texts(citations)).toEqual(['team: File the VAT return.', 'private: Book the dentist.']);
    const first = await ana.call('brain_list', { due_before: inDays(9), limit: 1 });
    const second = await ana.call('brain_list', { due_before: inDays(9), limit: 1, cursor: first.next_cursor });
    expect(texts([...first.memories, ...second.memories])).toEqual([
      'private: Book the dentist.',
      'team: File the VAT return.',
    ]);
    expect([first.total, second.next_cursor]).toEqual([2, undefined]);
    expect(answer).toMatch(/^The team's brain: .*Due later: \[1\].*Private: .*Due later: \[2\]/s);
  });
});

test('the gate tells the server nothing of a task or a veto that is not shared, and still finds the team’s', async ({
  folder,
  connect,
}) => {
  const { ana, ben, relay } = await startMember(folder, connect);
  const veto = {
    task: 'Email all lapsed customers a discount',
    reasoning: 'No consent.',
    ruling: 'veto',
    conditions: [],
  };
  await ben.call('brain_ruling_record', veto);
  const settle = (task: string, output: string, more = {}) =>
    ana.call('frame_team_synthesize', { task, specialist_outputs: [{ role: 'head-of-compliance', output }], ...more });

  const { earlier_rulings } = await ana.call('frame_team_route', { task: 'Email lapsed customers about Zephyr' });
  const { ruling_id } = await settle('Sell the depot to Zephyr', 'No mandate.\n\nRULING: VETO');
  expect(earlier_rulings).toMatchObject([{ kept_in: 'team', same_task: false }]);
  expect((await settle(veto.task, 'RULING: APPROVE')).status).toBe('earlier_veto');
  expect(relay.sent()).not.toMatch(/zephyr|mandate/i);

  await settle('Sell the depot to Zephyr', 'RULING: APPROVE', {
    share: true,
    overrides: { id: ruling_id, reason: 'The board agreed.' },
  });
  expect((await settle('Sell the depot to Zephyr', 'RULING: APPROVE')).status).not.toBe('earlier_veto');
  expect(relay.sent()).not.toContain(ruling_id);
});

test('the briefing counts, and the review lists, the pairs of both brains', async ({ folder, connect }) => {
  const { ana, ben, relay } = await startMember(folder, connect);
  for (const figure of [12, 14]) {
    await ana.call('brain_remember', { content: `My Zephyr offer is ${figure} thousand.`, private: true });
    await ben.call('brain_remember', { content: `The same-day delivery fee is ${figure} dollars.` });
  }
  const waiting = async () => [
    (await ana.call('brain_wake_up')).to_review,
    (await ana.call('brain_review_list')).total,
  ];
  expect(await waiting()).toEqual([2, 2]);

  const { pairs } = await ana.call('brain_review_list');
  expect(pairs.map((pair) => pair.private)).toEqual([true, undefined]);
  for (const { older, newer, private: own } of pairs)
    await ana.call('brain_review_settle', { older_id: older.id, newer_id: newer.id, keep: 'newer', private: own });
  expect(await waiting()).toEqual([0, 0]);
  expect(relay.sent()).not.toContain(pairs[0].older.id);
});

test('a search that finds nothing names the other domains, of those that the member may see', async ({
  folder,
  connect,
}) => {
  const { ana, ben, server } = await startMember(folder, connect);
  await server.store.domains.restrict('acme', 'hr', ['key:ana']);
  await ana.call('brain_remember', { content: 'Cy was warned for lateness.', domain: 'hr' });
  await ana.call('brain_remember', { content: 'I like tea.', private: true });
  await ben.call('brain_remember', { content: 'The kettle is new.' });

  for (const [tool, input] of [
    ['brain_ask', { question: 'Was Cy warned?' }],
    ['brain_recall', { query: 'warned' }],
    ['brain_doc_search', { query: 'warned' }],
  ] as const) {
    expect((await ana.call(tool, input)).note).toContain('["hr"]');
    expect((await ana.call(tool, { ...input, domain: 'default' })).note).toBeUndefined();
    expect((await ben.call(tool, input)).note).toBeUndefined();
  }

  await ana.call('brain_remember', { content: 'My doctor is Lee.', domain: 'health', private: true });
  await ben.call('brain_remember', { content: 'The rent is 900.' });
  expect((await ana.call('brain_recall', { query: 'doctor' })).note).toContain('["health"]');
  for (const subject of ['rent', 'tea']) {
    expect(await ana.call('brain_recall', { query: subject })).not.toHaveProperty('note');
    expect(await ana.call('brain_ask', { question: subject })).not.toHaveProperty('note');
  }
});
