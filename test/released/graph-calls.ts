/** The calls that 0.2.0 was given to write the files in graph-0.2.0/. Its folded keys ran these names together. */
export const graphCalls: [tool: string, input: object][] = [
  ['brain_kg_add', { subject: 'Hưng', predicate: 'works in', object: 'Sales' }],
  ['brain_kg_add', { subject: 'Hùng', predicate: 'works in', object: 'Legal' }],
  ['brain_kg_add', { subject: 'Zoë Müller', predicate: 'owes', object: 'EUR -500' }],
  ['brain_kg_add', { subject: 'Atlas', predicate: 'owner', object: 'Ines' }],
  [
    'brain_kg_add',
    {
      subject: 'Atlas',
      predicate: 'motto',
      object: Array.from({ length: 500 }, (_, n) => String.fromCodePoint(0x3300 + ((n * n) % 87))).join(''),
    },
  ],
  [
    'brain_remember',
    { content: 'Bo owns Atlas', triples: [{ subject: 'atlas', predicate: 'owner', object: 'Bo', replaces: true }] },
  ],
  ['brain_remember', { content: 'The quote is sent', author: 'Hưng' }],
  ['brain_remember', { content: 'The quote is checked', author: 'Hùng' }],
  ['brain_doc_write', { path: 'people.Hưng', content: 'Sells' }],
  ['brain_doc_write', { path: 'Café', content: 'Opens at 8' }],
  ['brain_doc_move', { from: 'Café', to: 'Canteen' }],
];
