// Sample content for the screenshots, stored by real calls to the real tools.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { readEnvironment } from '../src-main/base/environment.ts';
import type { InputOf, ResultOf, ToolName } from '../src-main/host/call.ts';
import { createClients } from '../src-main/host/clients.ts';
import { Host } from '../src-main/host/host.ts';

type Call = <Name extends ToolName>(tool: Name, input: InputOf<Name>, client?: string) => Promise<ResultOf<Name>>;

const inDays = (days: number): string => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

const NOTES: [content: string, details: object, client?: string][] = [
  ['We build payment tools for independent shops in Canada. We write plainly and never promise a yield.', { tier: 0 }],
  ['The office lease ends on 30 June. Notice is due 90 days before.', { tags: ['office'] }],
  ['Customer data stays in the Montréal region. Any new vendor must confirm this in writing.', { tier: 1 }],
  ['Releases go out on Tuesdays, after the settlement run has finished.', { domain: 'engineering' }, 'claude-code'],
  ['The payout service retries three times, then pages whoever is on call.', { domain: 'engineering' }, 'cursor'],
  ['Shops asked most for a same-day payout and a simpler monthly statement.', { source: 'Autumn survey' }],
  ['Support answers within four working hours, in English and French.', { tags: ['support'] }],
  ['Send the quarterly figures to the bank.', { due: inDays(-1), owner: 'Finance' }],
  ['Renew the office insurance.', { due: inDays(3), owner: 'Operations' }],
  ['Support may refund up to $100 without approval.', { occurred_at: inDays(-200) }],
  ['Support may now refund up to $250 without approval.', { occurred_at: inDays(-9) }],
];

const BRIEF = `Shops told us that waiting for their money is the hardest part of taking cards. From March, payouts arrive **the next business day**.

## What changes

- Sales made before 9 p.m. are paid the next morning.
- Shops can utilize the statement page in order to track each payout.
- The fee stays the same.

| Plan | Today | From March |
| --- | --- | --- |
| Starter | 3 days | 1 day |
| Growth | 2 days | 1 day |

## Next steps

Operations confirms the cut-off with the bank. Compliance reviews this revolutionary notice before it is sent.
`;

async function fillBrain(call: Call): Promise<void> {
  const ids: string[] = [];
  for (const [content, details, client] of NOTES)
    ids.push((await call('brain_remember', { content, ...details }, client)).id);
  const earlier = await call('brain_remember', { content: 'Payouts reach shops in three business days.' });
  const { id } = await call('brain_remember', {
    content: 'From March, payouts reach shops the next business day. The bank agreed to a 9 p.m. cut-off.',
    source: 'Planning meeting',
    tags: ['payouts', 'decision'],
    supersedes: earlier.id,
  });
  await call('brain_link', { from_id: id, to_id: ids[5] ?? '', relation: 'extends' });
  await call('brain_link', { from_id: ids[4] ?? '', to_id: id, relation: 'related' });
  for (const [object, valid_from] of [
    ['Engineering', '2025-02-01'],
    ['Operations', '2026-09-15'],
  ] as const) {
    await call('brain_kg_add', { subject: 'Payouts', predicate: 'owned_by', object, valid_from, replaces: true });
  }
  for (const step of ['Page whoever is on call.', 'Tell support, then page whoever is on call.']) {
    await call('brain_doc_write', {
      path: 'runbooks.payouts',
      title: 'Late payouts',
      content: `Check the bank’s status page.\n${step}\n`,
    });
  }
  await call('brain_doc_write', {
    path: 'plans.spring',
    title: 'Spring plan',
    content: 'Next-day payouts, then a simpler statement.',
  });
  await call('brain_recall', { query: 'When do payouts reach shops?' });
}

type Layer = [kind: 'frame' | 'text' | 'rectangle', properties: object];

async function drawDesign(call: Call, path: string): Promise<void> {
  const text = { width: 280, fontFamilies: ['Inter'] };
  const layers: Layer[] = [
    ['frame', { x: 0, y: 0, width: 360, height: 420, background: '#f4f6fb' }],
    ['text', { ...text, x: 32, y: 40, content: 'Your next payout', fontSize: 16, fill: '#585f70' }],
    ['text', { ...text, x: 32, y: 66, content: '$1,284.50', fontSize: 40, lineHeight: 48, fontWeight: 600 }],
    ...[70, 110, 90, 150, 130].map(
      (height, index): Layer => [
        'rectangle',
        { x: 32 + index * 62, y: 300 - height, width: 48, height, fill: '#b9c6f7', cornerRadii: [6, 6, 0, 0] },
      ],
    ),
    ['rectangle', { x: 32, y: 336, width: 296, height: 48, fill: '#3451d1', cornerRadii: [10, 10, 10, 10] }],
    [
      'text',
      {
        ...text,
        x: 40,
        y: 348,
        content: 'See the statement',
        fontSize: 16,
        fill: '#ffffff',
        horizontalAlign: 'center',
      },
    ],
  ];
  await call('brings_create_document', { path, name: 'Payout card' });
  for (const [expectedRevision, [kind, properties]] of layers.entries()) {
    await call(`brings_create_${kind}`, { path, expectedRevision, x: 0, y: 0, ...properties });
  }
}

/** `variables` name a temporary user folder and data folder. */
export async function fillWithSamples(variables: Record<string, string>, folder: string): Promise<void> {
  const host = new Host(readEnvironment(variables, folder));
  const call: Call = (tool, input, client = 'claude-ai') => host.callAs(host.origin(client))(tool, input);
  const clients = createClients(host.environment, variables);
  mkdirSync(join(folder, '.cursor'), { recursive: true });
  for (const id of ['claude-desktop', 'claude-code']) await clients.apply(id, 'connect');
  for (const client of ['claude-ai', 'claude-code', 'cursor']) host.activity.sawClient(client, '');
  await drawDesign(call, join(folder, 'payout-card.brings'));
  await call('frame_pdf_preview_html', {
    template: 'brief',
    title: 'Next-day payouts',
    author: 'Operations',
    markdown: BRIEF,
  });
  await fillBrain(call);
  await host.close();
}
