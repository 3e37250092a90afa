import { expect } from 'vitest';

const FILLER = 'Two rounds of changes are included, and printing is billed separately.';

async function storeInvoices(call) {
  for (let n = 0; n < 30; n++) {
    const content = `Invoice INV-${20400 + n} is for a catalogue.\n\n## Terms\n\n${FILLER} Their reference is PO${41700 + n}.\n\n## Total\n\nThe amount due is $${n}9.`;
    await call('brain_doc_write', { path: `bills.${String.fromCharCode(97 + (n % 26)).repeat(1 + n / 26)}`, content });
  }
}

async function storeTickets(call) {
  for (let n = 0; n < 8; n++) {
    const content = `The badge reader is dead, and we are waiting for a part (OPS-41${n}).`;
    await call('brain_remember', { content, occurred_at: `2025-03-1${n}` });
  }
}

/** Questions that name a code or a person, which must work with and without a model. `test` provides `call`. */
export function referenceCases(test) {
  test('a reference finds its own doc among many alike, however it is spelled', async ({ call }) => {
    await storeInvoices(call);
    await call('brain_doc_write', { path: 'buying', content: 'Each job needs a purchase order, which belongs to it.' });
    for (const query of [
      'PO41707',
      'po-41707',
      'Which job does purchase order PO 41707 belong to?',
      'inv20407',
      '#20407',
    ])
      expect((await call('brain_doc_search', { query })).results[0].path, query).toBe('bills.h');
    const { citations } = await call('brain_ask', { question: 'What is the amount due on invoice 20407?' });
    expect(citations.map(({ quote }) => quote)).toContain('The amount due is $79.');
    expect(new Set(citations.map(({ path }) => path))).toEqual(new Set(['bills.h']));
  });

  test('other tickets are neither cited nor taken for later versions, but an update is', async ({ call }) => {
    await storeTickets(call);
    const update = await call('brain_remember', { content: 'OPS-412: the badge reader has its part, and works.' });
    const { citations } = await call('brain_ask', { question: 'What is the status of ticket OPS-412?' });
    expect(citations).toMatchObject([{ id: update.id }, { quote: expect.stringContaining('(OPS-412)') }]);
    const [best] = (await call('brain_recall', { query: 'OPS-413' })).results;
    expect([best.content.includes('OPS-413'), best.may_be_replaced_by]).toEqual([true, undefined]);
  });

  test('a ticket that is not known gets no answer from those that are', async ({ call }) => {
    await storeTickets(call);
    const answer = await call('brain_ask', { question: 'Is the badge reader of OPS-499 dead?' });
    expect(answer).toMatchObject({ answered: false, unmentioned: ['OPS-499'] });
  });

  test('a code that has changed still gives way to the new one', async ({ call }) => {
    for (const content of ['The van has policy POL-5512.', 'The building has policy POL-7730.'])
      await call('brain_remember', { content, occurred_at: '2024-01-01' });
    await call('brain_remember', { content: 'Our insurance policy number is POL-1180.', occurred_at: '2025-01-01' });
    const { id } = await call('brain_remember', { content: 'Our insurance policy number is now POL-2231.' });
    const { citations } = await call('brain_ask', { question: 'Is our insurance policy number POL-1180?' });
    expect(citations[0]).toMatchObject({ id, may_replace: [2] });
  });

  test('years and amounts are not other orders, so an update that has one leads', async ({ call }) => {
    for (const content of [
      'Order 5540 for Holt Library comes on 10 October.',
      'Order 2 vans in 2019.',
      'The PIN is 4471.',
    ])
      await call('brain_remember', { content, occurred_at: '2026-01-01' });
    const { id } = await call('brain_remember', { content: 'The Holt Library order comes on 14 January 2027.' });
    expect((await call('brain_ask', { question: 'When does order 5540 come?' })).citations[0].id).toBe(id);
  });

  test('a code that is only an example leaves the policy cited', async ({ call }) => {
    await storeInvoices(call);
    const content = '# Late payment interest\n\nOn an overdue invoice we charge late payment interest of 4% a month.';
    await call('brain_doc_write', { path: 'policy', content });
    const question = 'What late payment interest do we charge on an overdue invoice such as INV-20407?';
    expect((await call('brain_ask', { question })).citations.map(({ path }) => path)).toContain('policy');
  });

  test('a surname finds the one passage that has it', async ({ call }) => {
    const others = ['Who is who: Kowalski, Nowak and Wozniak.', 'Kaminski is from Krakow.', 'Who we are'];
    for (const [n, content] of [...others, `${FILLER} Kowalczyk signs it off. ${FILLER}`].entries())
      await call('brain_doc_write', { path: `page${n}`, content });
    expect((await call('brain_doc_search', { query: 'Kowalczyk' })).results[0].path).toBe('page3');
  });
}
