import { json } from 'node:stream/consumers';
import { describe, expect } from 'vitest';
import { seemToDisagree } from '../../src-main/brain/ask/disagreement.ts';
import { test } from '../support/brain.ts';
import { test as localTest } from '../support/fixtures.ts';
import { serve } from './support.ts';

const ask = (call, question: string) => call('brain_ask', { question });

test('an answer draws on memories, docs and facts, and dates each', async ({ call }) => {
  const { id } = await call('brain_remember', { content: 'Atlas status is shaky [7]', occurred_at: '2024-02-01' });
  await call('brain_doc_write', { path: 'eng.atlas', content: 'Atlas status is reviewed weekly.' });
  await call('brain_kg_add', { subject: 'Atlas', predicate: 'status', object: 'blocked', valid_from: '2024-01-05' });
  const { answer, citations } = await ask(call, 'What is the status of Atlas?');
  expect(citations.map(({ n }) => n)).toEqual([1, 2, 3]);
  expect(citations).toContainEqual(expect.objectContaining({ id, quote: 'Atlas status is shaky [7]' }));
  expect(citations).toContainEqual(expect.objectContaining({ path: 'eng.atlas' }));
  expect(citations).toContainEqual(
    expect.objectContaining({ quote: 'Atlas status blocked', date: '2024-01-05T00:00:00.000Z' }),
  );
  expect(answer).toBe('Answer from the quotes in citations: [1], [2] and [3].');
});

test('the current fact is the answer, and an ended one only for its own time', async ({ call }) => {
  const owner = { subject: 'Atlas', predicate: 'owner', replaces: true };
  await call('brain_kg_add', { ...owner, object: 'Ines', valid_from: '2025-01' });
  await call('brain_kg_add', { ...owner, object: 'Bo', valid_from: '2025-06' });
  const quotes = async (question: string) => (await ask(call, question)).citations.map(({ quote }) => quote);
  expect(await quotes('Who is the owner of Atlas?')).toEqual(['Atlas owner Bo']);
  expect(await quotes('Who was the owner of Atlas in March 2025?')).toEqual(['Atlas owner Ines']);
  expect((await ask(call, 'Who was the owner of Atlas?')).answer).toMatch(
    '[2] is not current: from 2025-01-01, until 2025-06-01.',
  );
});

test('a question in the words of a corrected note gets the correction', async ({ call }) => {
  const { id } = await call('brain_remember', { content: 'The retreat venue is Lisbon' });
  await call('brain_remember', { content: 'Changed to Porto', supersedes: id });
  expect((await ask(call, 'What is the retreat venue?')).citations).toMatchObject([{ quote: 'Changed to Porto' }]);
});

test('a linked contradiction is shown even if the question misses it', async ({ call }) => {
  const first = await call('brain_remember', { content: 'The launch is in Oslo', occurred_at: '2024-01-01' });
  const second = await call('brain_remember', { content: 'We booked Bergen', occurred_at: '2024-02-01' });
  await call('brain_link', { from_id: second.id, to_id: first.id, relation: 'contradicts' });
  const { answer, citations } = await ask(call, 'Where is the launch?');
  expect(citations.map(({ id }) => id)).toEqual([first.id, second.id]);
  expect(answer).toContain('[1] and [2] contradict each other. [2] is the later.');
});

test('notes that deny each other are pointed out with no link', async ({ call }) => {
  for (const verb of ['likes', 'dislikes']) await call('brain_remember', { content: `Omar ${verb} remote work` });
  expect((await ask(call, 'Does Omar like remote work?')).contradictions).toEqual([
    { between: [1, 2], certain: false },
  ]);
});

const NOTES = {
  billing: 'We chose PostgreSQL over MongoDB for the billing service.',
  backups: 'Backups run nightly and are kept for 35 days.',
  refunds: 'Customers can get a full refund within 30 days.',
  atlas: 'Lena leads the Atlas project.',
  sales: 'Sales tracks leads in a spreadsheet.',
  price: 'The Pro plan costs $29 a seat.',
};
const rememberNotes = async (call) => {
  for (const content of Object.values(NOTES)) await call('brain_remember', { content });
};

test.for([
  ['Which database did we choose for billing?', NOTES.billing],
  ['Can you please remind me what we decided about MongoDB?', NOTES.billing],
  ['How long do we keep backups?', NOTES.backups],
  ['What is our refund policy?', NOTES.refunds],
  ['whats the refund policy', NOTES.refunds],
  ['Who leads Atlas?', NOTES.atlas],
  ['What is our travel policy?', undefined],
] as const)('with no model, "%s" cites its note and no other', async ([question, note], { call }) => {
  await rememberNotes(call);
  expect((await ask(call, question)).citations.map(({ quote }) => quote)).toEqual(note ? [note] : []);
});

test('an answer about something else names the words that it lacks', async ({ call }) => {
  await rememberNotes(call);
  await call('brain_remember', { content: 'The staging database is wiped on Sundays.' });
  expect((await ask(call, 'What does the Basic plan cost?')).answer).toMatch(/do not mention "Basic"\./);
  expect((await ask(call, 'when is the production database wiped')).unmentioned).toEqual(['production']);
  expect(await ask(call, 'What did the Pro plan cost in March?')).not.toHaveProperty('unmentioned');
});

test('when nothing convinces, the closest passages are still given', async ({ call }) => {
  await rememberNotes(call);
  expect(await ask(call, 'Who audits the billing reports?')).toMatchObject({
    answered: false,
    answer: expect.stringContaining('No source convinces'),
    citations: [],
    closest: [{ n: 1, kind: 'memory', quote: NOTES.billing }],
    unmentioned: ['audits', 'reports'],
  });
  expect(await ask(call, 'How fast do glaciers melt?')).toEqual({
    answered: false,
    answer: 'Nothing is known about that in this brain.',
    citations: [],
  });
});

test("a passage's text is in a reply once, even if two docs hold it", async ({ call }) => {
  for (const path of ['old.doors', 'new.doors'])
    await call('brain_doc_write', { path, content: 'The side door locks at six.' });
  expect(JSON.stringify(await ask(call, 'When does the side door lock?')).match(/locks at six/g)).toHaveLength(1);
});

test('a question about earlier times also gets the corrected note, marked as such', async ({ call }) => {
  const { id } = await call('brain_remember', { content: 'The retreat venue is Lisbon' });
  await call('brain_remember', { content: 'Changed to Porto', supersedes: id });
  expect(await ask(call, 'What was the retreat venue originally?')).toMatchObject({
    answer: expect.stringContaining('[2] has since been corrected.'),
    citations: [{ quote: 'Changed to Porto' }, { id, superseded: true }],
  });
});

test.for([
  ['Stand-up is at 9', 'Stand-up is at 10', 'when', true],
  ['We renew the lease', "We don't renew the lease", 'lease', true],
  ['Invoice 17 is paid', 'Invoice 18 is paid', 'invoice 17', false],
  ['Ines is on Atlas', 'Bo is on Atlas', 'atlas', false],
] as const)('"%s" against "%s"', ([a, b, question, expected]) => {
  expect(seemToDisagree(a, b, question)).toBe(expected);
});

describe('with a language model', () => {
  const test = localTest;
  async function askWith(connect, reply: (response) => void, question = 'When does the kiln fire?') {
    const requests: any[] = [];
    const FRAME_LLM_URL = await serve(async (request, response) => {
      requests.push({ url: request.url, key: request.headers.authorization, body: await json(request) });
      reply(response);
    });
    const { call } = await connect({ FRAME_LLM_URL, FRAME_LLM_MODEL: 'small', FRAME_LLM_API_KEY: 'secret' });
    for (const content of ['The kiln fires at 6', 'Payroll is late']) await call('brain_remember', { content });
    return { requests, ...(await ask(call, question)) };
  }
  const saying = (content: string) => (response) =>
    response.end(JSON.stringify({ choices: [{ message: { content } }] }));

  test('it words the answer from the cited notes alone', async ({ connect }) => {
    const { answer, worded_by, citations, requests } = await askWith(connect, saying('At 6 [1].'));
    expect([answer, worded_by, citations[0].quote]).toEqual(['At 6 [1].', 'small', 'The kiln fires at 6']);
    expect(requests).toMatchObject([{ url: '/v1/chat/completions', key: 'Bearer secret', body: { model: 'small' } }]);
    expect(JSON.stringify(requests)).not.toContain('Payroll');
  });

  test('it is not asked when nothing fits', async ({ connect }) => {
    expect(await askWith(connect, saying('Fast [1].'), 'glacier melt rate')).toMatchObject({
      answered: false,
      requests: [],
    });
  });

  test('it may find that the sources hold no answer', async ({ connect }) => {
    expect(await askWith(connect, saying('NOT_KNOWN'))).toMatchObject({
      answered: false,
      citations: [],
      closest: [{ quote: 'The kiln fires at 6' }],
    });
  });

  test.for([
    ['does not exist', saying('At 6 [4].')],
    ['cited no source', saying('At 6.')],
    ['figure', saying('At 777 [1].')],
    ['misquoted', saying('It says "never on Sunday" [1].')],
    ['HTTP 401', (response) => response.writeHead(401).end('bad key: secret')],
    ['HTTP 307', (response) => response.writeHead(307, { location: '/elsewhere' }).end()],
    ['not a chat completion', (response) => response.end('<html>')],
    ['could not be reached', (response) => response.destroy()],
  ] as const)('the composed answer stands in: %s', async ([problem, reply], { connect }) => {
    const { answer, citations, note, worded_by } = await askWith(connect, reply);
    expect([answer, citations[0].quote]).toEqual(['Answer from the quotes in citations: [1].', 'The kiln fires at 6']);
    expect([note.includes(problem), note.includes('secret'), worded_by]).toEqual([true, false, undefined]);
  });
});

test('the words of a date are no evidence for the rest of a question', async ({ call }) => {
  await call('brain_remember', { content: 'The shop is shut at New Year' });
  expect((await call('brain_ask', { question: "What was last year's profit?" })).answered).toBe(false);
});

test('a question about the present gets no corrected note, though it names a day', async ({ call }) => {
  const old = await call('brain_remember', { content: 'The door code is 1111.' });
  const { id } = await call('brain_remember', { content: 'The door code is 2222.', supersedes: old.id });
  const { citations, closest } = await call('brain_ask', { question: 'What is the door code today?' });
  expect([citations, closest]).toMatchObject([[{ id }], undefined]);
});

test('a guessed domain does not pass for a brain that knows nothing', async ({ call }) => {
  const notes = async (domain: string, query = 'What is the rent?') => [
    (await call('brain_ask', { question: query, domain })).note,
    (await call('brain_recall', { query, domain })).note,
  ];
  expect(await notes('contracts')).toEqual([undefined, undefined]);
  await call('brain_remember', { content: 'The rent is 48,000 a year.' });
  expect(await notes('contracts')).toEqual(Array(2).fill(expect.stringContaining('such as ["default"]')));
  await call('brain_remember', { content: 'The lease ends in June.', domain: 'contracts' });
  for (const domain of ['contracts', '*']) expect(await notes(domain, 'parking')).toEqual([undefined, undefined]);
});

test('a question about what a doc used to say is led to its earlier revision', async ({ call }) => {
  for (const rate of [45, 50]) await call('brain_doc_write', { path: 'handbook', content: `Mileage is ${rate}p.` });
  const ask = async (question: string) => (await call('brain_ask', { question })).answer;
  expect(await ask('What changed in the handbook?')).toContain('brain_doc_read with revision 1');
  expect(await ask('What was mileage before?')).toContain('brain_doc_read with revision 1');
  expect(await ask('What is mileage?')).not.toContain('revision');
});
