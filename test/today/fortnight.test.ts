import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { onBothDatabases, serve } from '../server/support.ts';
import { test } from '../support/fixtures.ts';

function clockAt(time: string) {
  vi.useRealTimers().useFakeTimers({ toFake: ['Date'], now: new Date(time), shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

const NOTES = {
  role: 'I am Maren, operations lead at a bicycle courier firm.',
  vat: 'File the VAT return for the fourth quarter.',
  lease: 'Tomás must sign the depot lease by Friday.',
  audit: 'Send the auditors the fleet register.',
  cover: 'Renew the rider accident insurance.',
  fee: 'The same-day delivery fee is 12 dollars.',
  newFee: 'The same-day delivery fee is 14 dollars.',
  filed: 'Accounts confirmed that the tax office has our filing.',
  moved: 'The auditors now want the fleet register a week later.',
  visit: 'Book the Auckland warehouse walk-through.',
};
const named = (text: string) => Object.entries(NOTES).find(([, content]) => content === text)?.[0] ?? text;

/** Maren spends a week in Los Angeles, whose clocks go forward on 14 March, and then one in Auckland. */
async function fortnight(connect: (variables: Record<string, string>) => Promise<{ call: any }>) {
  let { call } = await connect({ FRAME_TIME_ZONE: 'America/Los_Angeles' });
  const ids: Record<string, string> = {};
  async function note(name: keyof typeof NOTES, more = {}) {
    const reply = await call('brain_remember', { content: NOTES[name], ...more });
    ids[name] = reply.id;
    return reply;
  }
  async function morning(time: string, due: Record<string, number>, recent: string[], to_review = 0) {
    clockAt(time);
    const briefing = await call('brain_wake_up');
    expect(briefing.today).toBe(time.slice(0, 10));
    expect(
      briefing.due.map((item) => [named(item.content), item.days_left]),
      time,
    ).toEqual(Object.entries(due));
    expect(
      briefing.recent.map((item) => `${item.date.slice(8)} ${item.change} ${named(item.content)}`).sort(),
      time,
    ).toEqual(recent.toSorted());
    expect(briefing.to_review, time).toBe(to_review);
    return briefing;
  }
  const asked = async (question: string) =>
    (await call('brain_ask', { question })).citations.map(({ quote }) => named(quote));

  await morning('2027-03-08T08:00-08:00', {}, []);
  await note('role', { tier: 0 });
  await note('vat', { due: '2027-03-10', owner: 'Maren' });
  await note('cover', { due: '22 March 2027', owner: 'Maren' });
  // It is Tuesday in UTC by now, and still Monday for her.
  clockAt('2027-03-08T21:00-08:00');
  const { suggested_due } = await note('lease');
  expect(suggested_due).toBe('2027-03-12');
  await note('lease', { due: suggested_due, owner: 'Tomás Reyes' });

  const monday = ['08 new role', '08 new vat', '08 new cover', '08 new lease'];
  const { memories } = await morning('2027-03-09T08:00-08:00', { vat: 1, lease: 3 }, monday);
  expect(memories).toMatchObject([{ content: NOTES.role }]);
  await note('audit', { due: '2027-03-15', owner: 'Priya Nair', author: 'Priya Nair' });
  await note('fee');
  await call('brain_doc_write', { path: 'ops.rota', title: 'Rota', content: 'Two riders cover the harbour.' });

  const tuesday = [...monday, '09 new audit', '09 new fee', '09 new Rota'];
  await morning('2027-03-10T08:00-08:00', { vat: 0, lease: 2, audit: 5 }, tuesday);
  clockAt('2027-03-10T23:30-08:00');
  expect((await call('brain_ask', { question: 'What is overdue?' })).answer).toContain('No commitment is overdue');
  expect(await asked('What is due today?')).toEqual(['vat']);

  const late = await morning('2027-03-11T08:00-08:00', { vat: -1, lease: 1, audit: 4 }, tuesday);
  expect(late.due[0]).toMatchObject({ overdue: true, owner: 'Maren', due: '2027-03-10' });
  expect(await asked('What is overdue?')).toEqual(['vat']);
  expect(await note('filed', { supersedes: ids.vat })).toMatchObject({ was_due: '2027-03-10' });
  expect((await note('newFee')).similar).toMatchObject([{ id: ids.fee }]);

  const thursday = [...tuesday.filter((line) => line !== '08 new vat'), '11 corrected filed', '11 new newFee'];
  await morning('2027-03-12T08:00-08:00', { lease: 0, audit: 3 }, thursday, 1);
  await call('brain_review_settle', { older_id: ids.fee, newer_id: ids.newFee, keep: 'newer' });
  expect(await asked('What is due for Tomas?')).toEqual(['lease']);
  expect(await asked('What is due next week?')).toEqual(['audit']);

  const friday = [...thursday.filter((line) => !/fee$/i.test(line)), '11 corrected newFee'];
  await morning('2027-03-13T08:00-08:00', { lease: -1, audit: 2 }, friday);
  await morning('2027-03-14T08:00-07:00', { lease: -2, audit: 1 }, friday);

  // She crosses the date line. What she stored on a morning in Los Angeles is of the next day here.
  ({ call } = await connect({ FRAME_TIME_ZONE: 'Pacific/Auckland' }));
  const [first, second, fourth] = [
    ['09 new role', '09 new cover', '09 new lease'],
    ['10 new audit', '10 new Rota'],
    ['12 corrected filed', '12 corrected newFee'],
  ];
  await morning('2027-03-16T07:00+13:00', { lease: -4, audit: -1, cover: 6 }, [...first, ...second, ...fourth]);
  expect(await asked("What's overdue for Priya?")).toEqual(['audit']);
  expect(await asked('What did Priya change last week?')).toEqual(['audit']);
  expect(await asked('What changed last week?')).toHaveLength(7);
  await call('brain_tick', { id: ids.lease, done: true });
  await note('moved', { supersedes: ids.audit, due: '2027-03-22', owner: 'Priya Nair' });

  const abroad = ['16 done lease', '16 corrected moved'];
  await morning('2027-03-17T07:00+13:00', { cover: 5, moved: 5 }, ['10 new Rota', ...fourth, ...abroad]);
  await call('brain_doc_write', { path: 'ops.rota', content: 'Three riders cover the harbour.' });
  await note('visit', { due: '2027-03-19' });

  abroad.push('17 updated Rota', '17 new visit');
  await morning('2027-03-18T07:00+13:00', { visit: 1, cover: 4, moved: 4 }, [...fourth, ...abroad]);
  expect((await asked("What's new since yesterday?")).sort()).toEqual(['Rota', 'visit']);
  expect(await asked('What changed last week?')).toContain('Rota');
  expect((await call('brain_wake_up', { since: '2027-03-17' })).recent).toHaveLength(2);
  expect((await call('brain_list', { stored_since: '2027-03-17' })).total).toBe(1);

  await morning('2027-03-19T07:00+13:00', { visit: 0, cover: 3, moved: 3 }, [...fourth, ...abroad]);
  await morning('2027-03-20T07:00+13:00', { visit: -1, cover: 2, moved: 2 }, abroad);
  await morning('2027-03-21T07:00+13:00', { visit: -2, cover: 1, moved: 1 }, abroad);
  await morning('2027-03-22T07:00+13:00', { visit: -3, cover: 0, moved: 0 }, abroad);
  const open = await call('brain_list', { due_before: '2027-03-23' });
  expect(open.memories.map(({ content }) => named(content))).toEqual(['visit', 'cover', 'moved']);
}

test("two weeks of an operations lead's mornings, in her own brain", ({ connect }) => fortnight(connect));

onBothDatabases("Two weeks of an operations lead's mornings", (database) => {
  test("on her team's server, which is in a third time zone", async ({ connect, folder }) => {
    const { url, key } = await serve(join(folder, 'server'), {
      ...(await database()),
      FRAME_TIME_ZONE: 'Europe/Berlin',
    });
    const member = { BRAIN_URL: url, BRAIN_API_KEY: await key('acme', 'write') };
    await fortnight((variables) => connect({ ...member, ...variables }));
  });
});

onBothDatabases('A day in since and until', (database) => {
  test.for([
    ['America/Los_Angeles', '-08:00'],
    ['Pacific/Auckland', '+13:00'],
  ])('is the day in %s', async ([zone, offset], { connect, folder }) => {
    const { url, key } = await serve(join(folder, 'server'), await database());
    const { call } = await connect({
      BRAIN_URL: url,
      BRAIN_API_KEY: await key('acme', 'write'),
      FRAME_TIME_ZONE: zone!,
    });
    const within = ['2026-01-15', `2026-01-15T00:30${offset}`, `2026-01-15T23:30${offset}`];
    const outside = ['2026-01-14', '2026-01-16', `2026-01-14T23:30${offset}`, `2026-01-16T00:30${offset}`];
    for (const occurred_at of [...within, ...outside])
      await call('brain_remember', { content: `Delivery ${occurred_at}`, occurred_at });
    const day = { since: '2026-01-15', until: '2026-01-15' };
    const found = [
      (await call('brain_list', day)).memories,
      (await call('brain_recall', { query: 'delivery', ...day })).results,
    ];
    for (const notes of found) expect(notes.map(({ content }) => content.slice(9)).sort()).toEqual(within);
  });
});
