// Two screens as a model would send them. docs/design.md shows their picture.
const text = (words: string, style: object = {}) => ({ type: 'text', text: words, ...style });
const column = (style: object, ...children: object[]) => ({ type: 'frame', ...style, children });
const row = (style: object, ...children: object[]) => column({ direction: 'row', ...style }, ...children);
const dot = (width: number, fill: string) => ({ type: 'ellipse', width, fill });

const button = (name: string, style: object, fill: string) =>
  column({ name, padding: [12, 22], radius: 10, align: 'center', ...style }, text(name, { fill, fontWeight: 600 }));

const figure = (value: string, meaning: string) =>
  column(
    { grow: 1, gap: 2, padding: 16, radius: 12, fill: 'surface' },
    text(value, { fontSize: 24, fontWeight: 600 }),
    text(meaning, { fontSize: 13, fill: 'muted' }),
  );

export const HERO = column(
  { name: 'Hero', width: 1200, height: 780, fill: 'paper', padding: [28, 72, 72] },
  row(
    { name: 'Navigation', align: 'center', gap: 28 },
    row({ grow: 1, align: 'center', gap: 10 }, dot(26, 'accent'), text('Tally', { fontSize: 20, fontWeight: 600 })),
    ...['Product', 'Pricing', 'Customers'].map((link) => text(link, { fill: 'muted' })),
    button('Sign in', { strokeColor: 'line', padding: [8, 16] }, 'ink'),
  ),
  row(
    { grow: 1, align: 'center', gap: 56 },
    column(
      { grow: 1, gap: 24, align: 'start' },
      column(
        { fill: 'tint', radius: 99, padding: [5, 14] },
        text('New: automatic reminders', { fill: 'accent', fontSize: 14, fontWeight: 600 }),
      ),
      text('Invoices that chase themselves', { name: 'Headline', fontSize: 54, fontWeight: 600, lineHeight: 1.1 }),
      text('Send an invoice in a minute. Tally follows up politely, matches the payment and tells you when it lands.', {
        name: 'Subtitle',
        fontSize: 19,
        fill: 'muted',
      }),
      row(
        { gap: 12 },
        button('Start free', { fill: 'accent' }, 'paper'),
        button('See a demo', { strokeColor: 'line' }, 'ink'),
      ),
    ),
    column(
      { width: 480, fill: 'tint', radius: 28, padding: 36 },
      column(
        { name: 'Chart', fill: 'paper', radius: 16, padding: 24, gap: 20 },
        text('Paid this year', { fontWeight: 600 }),
        row(
          { height: 170, align: 'end', gap: 12 },
          ...[54, 78, 66, 104, 92, 132, 170].map((height) => ({
            type: 'rectangle',
            grow: 1,
            height,
            radius: 6,
            opacity: height === 170 ? 1 : 0.25,
          })),
        ),
        row({ gap: 12 }, figure('€48,200', 'collected'), figure('9 days', 'to get paid, on average')),
      ),
    ),
  ),
);

const invoice = ([client, state, amount]: string[]) =>
  row(
    { name: client, align: 'center', gap: 12, padding: [11, 0] },
    column(
      { width: 42, height: 42, radius: 21, fill: 'tint', align: 'center', justify: 'center' },
      text(client![0]!, { fill: 'accent', fontWeight: 600 }),
    ),
    column(
      { grow: 1 },
      text(client!, { fontWeight: 600, fontSize: 15 }),
      text(state!, { fontSize: 13, fill: state!.includes('late') ? 'danger' : 'muted' }),
    ),
    text(amount!, { fontWeight: 600, fontSize: 15 }),
  );

const INVOICES = [
  ['Harbour Bakery', '6 days late', '€1,240'],
  ['Northfield Dental', 'Due tomorrow', '€860'],
  ['Okapi Studio', 'Due 14 March', '€3,100'],
  ['Linden & Row', 'Due 21 March', '€2,475'],
  ['Pier Cycles', 'Due 2 April', '€645'],
  ['Vantage Print', 'Due 9 April', '€380'],
];

export const PHONE = column(
  {
    name: 'Invoices',
    width: 375,
    height: 780,
    fill: 'paper',
    strokeColor: 'line',
    radius: 36,
    padding: [48, 22, 28],
    gap: 18,
  },
  row(
    { justify: 'space-between', align: 'center' },
    text('Invoices', { fontSize: 28, fontWeight: 600 }),
    dot(34, 'line'),
  ),
  column(
    { name: 'Balance', fill: 'accent', radius: 18, padding: 20, gap: 4 },
    text('Outstanding', { fill: 'tint', fontSize: 14 }),
    text('€8,700', { fill: 'paper', fontSize: 38, fontWeight: 600 }),
    text('6 invoices, 1 late', { fill: 'tint', fontSize: 14 }),
  ),
  column(
    { name: 'List', grow: 1 },
    ...INVOICES.flatMap((each) => [invoice(each), { type: 'rectangle', fill: 'line' }]).slice(0, -1),
  ),
  button('New invoice', { fill: 'ink', radius: 14, padding: 15 }, 'paper'),
);
