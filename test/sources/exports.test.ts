import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { passagesOf } from '../../src-main/brain/docs/passages.ts';
import { linkFinder } from '../../src-main/sources/links.ts';
import { folderOf, readAll, readFiles, sources, zipOf } from './support.ts';

const json = JSON.stringify;
const readZipped = (files) => readAll(join(folderOf({ 'export.zip': zipOf(files) }), 'export.zip'));

test("Notion's ids and wrappers stay out of names, and its links cross the parts", async () => {
  const [a, b, c] = ['a', 'b', 'c'].map((digit) => digit.repeat(32));
  const wrapper = 'Export-0a1b2c3d-1111-2222-3333-444455556666';
  const { docs, problems } = await readZipped({
    [`${wrapper}-Part-1.zip`]: zipOf({
      [`${wrapper}/Wiki ${a}.md`]: `# Wiki\n\n[Tasks](Wiki/Tasks%20${b}.csv) [Sign](Wiki/Tasks/Sign%20(lease)%20${c}.md)`,
      [`${wrapper}/Wiki/Tasks ${b}.csv`]: '\ufeffName\nSign',
      [`${wrapper}/Wiki/Tasks ${b}_all.csv`]: '\ufeffName,Owner\nSign,Legal',
    }),
    [`${wrapper}-Part-2.zip`]: zipOf({
      [`${wrapper}/Wiki/Tasks/Sign (lease) ${c}.md`]:
        '# Sign (lease)\n\nTags: New office, Legal\nLast edited time: March 3, 2024 4:05 PM\n\nBy May.',
    }),
  });
  expect(docs.map(({ names }) => names.join('/'))).toEqual(['Wiki', 'Wiki/Tasks', 'Wiki/Tasks/Sign (lease)']);
  expect(docs[1].text).toContain('| Sign | Legal |');
  expect(docs[2]).toMatchObject({ date: '2024-03-03', tags: ['New office', 'Legal'] });
  expect(docs[0].links.map((link) => linkFinder(docs)(link, docs[0].origin))).toEqual(docs.slice(1));
  expect(problems).toMatchObject([{ outcome: 'skipped', reason: 'export-extra' }]);
});

test('a zip too large for memory is read from inside another', async () => {
  const { docs } = await readZipped({ 'part.zip': zipOf({ '.video': randomBytes(33_000_000), 'a.md': 'Found' }) });
  expect(docs).toMatchObject([{ origin: 'part.zip/a.md', text: 'Found' }]);
});

const SLACK = {
  'users.json': json([
    { id: 'U1', name: 'ana', profile: { real_name: 'Ana Reis' } },
    { id: 'U2', name: 'bo' },
  ]),
  'channels.json': json([{ id: 'C1', name: 'general' }]),
  'dms.json': json([{ id: 'D1', members: ['U1', 'U2'] }]),
  'general/2024-03-01.json': json([
    { user: 'U2', ts: '1709280000.000100', subtype: 'channel_join', text: '<@U2> has joined' },
    { user: 'U1', ts: '1709283600.000100', thread_ts: '1709283600.000100', text: 'Which venue, <@U2>?' },
    {
      user: 'U2',
      ts: '1709287200.000100',
      text: '<!here> *Q&amp;A* in <#C1|>, <!date^1709370000^{date}|soon>: <https://example.com|agenda>',
    },
    { ts: '1709287300.000100', subtype: 'message_changed', text: 'Taken back' },
  ]),
  'general/2024-03-02.json': json([
    {
      user: 'U2',
      ts: '1709370000.000100',
      thread_ts: '1709283600.000100',
      text: 'The boathouse',
      files: [{ name: 'map.png' }],
    },
  ]),
  'D1/2024-03-01.json': json([{ user: 'U1', ts: '1709283600.000200', text: 'Lunch?' }]),
};

test.each([
  ['unpacked', readFiles],
  ['zipped', readZipped],
])('a Slack export, %s, has whole threads with names and dates', async (_, read) => {
  const { docs, problems } = await read(SLACK);
  expect(docs.toSorted((a, b) => a.text.length - b.text.length)).toMatchObject([
    { names: ['Ana Reis, bo', '2024-03-01'], tags: ['slack', 'private'] },
    {
      key: '2024-03-01',
      text: '**bo** (2024-03-01 10:00 UTC): @here **Q&A** in #general, 2024-03-02 09:00 UTC: [agenda](https://example.com)',
    },
    {
      key: '1709283600.000100',
      title: '#general, 2024-03-01 Which venue, @bo?',
      date: '2024-03-02T09:00:00.000Z',
      text: '**Ana Reis** (2024-03-01 09:00 UTC): Which venue, @bo?\n\n**bo** (2024-03-02 09:00 UTC): The boathouse (file: map.png)',
    },
  ]);
  expect(problems.map(({ reason }) => reason)).toEqual(Array(3).fill('export-extra'));
});

test('a channel is one listed file, and a damaged day costs only that day', async () => {
  const folder = folderOf({ ...SLACK, 'general/2024-03-03.json': '[{"ts"' });
  expect((await sources.list(folder)).files.map(({ path }) => path).sort()).toEqual(['D1', 'general']);
  const { docs, problems } = await readAll(folder);
  expect(docs).toHaveLength(3);
  expect(problems.at(-1)).toMatchObject({
    origin: 'general',
    reason: 'damaged',
    message: expect.stringContaining('2024-03-03.json'),
  });
});

const node = (parent, role, text, more = {}) => ({
  parent,
  message: { author: { role }, create_time: 1_709_283_600, content: { content_type: 'text', parts: [text] }, ...more },
});
const CHATGPT = {
  id: 'c1',
  title: 'Pricing',
  create_time: 1_709_283_600,
  current_node: 'kept',
  mapping: {
    root: { parent: null, message: null },
    system: node('root', 'system', 'Be brief'),
    asked: node('system', 'user', 'What price?\n```'),
    search: node('asked', 'assistant', 'prices', { recipient: 'web' }),
    kept: node(
      'search',
      'assistant',
      '# Advice\n\nCharge 49.\ue200cite\ue202turn0\ue201\n\nWhy\n===\n\nRivals charge 59.',
    ),
    dropped: node('asked', 'assistant', 'Charge 99.'),
  },
};

test("ChatGPT's kept branch is read, and every passage of the assistant's is marked", async () => {
  const { docs, reasons } = await readZipped({
    'conversations-000.json': `\ufeff${json([CHATGPT])}\n`,
    'chat.html': '<p>Again',
    'user.json': '{}',
  });
  expect(docs).toMatchObject([
    { key: 'c1', names: ['ChatGPT', '2024-03-01 Pricing'], date: '2024-03-01T09:00:00.000Z' },
  ]);
  expect(docs[0].text).not.toMatch(/Charge 99|Be brief|prices|turn0/);
  const passages = await passagesOf(docs[0].text, 'Pricing');
  const marked = (words) =>
    passages.find(({ text }) => text.includes(words))!.heading.startsWith('AI assistant (ChatGPT)');
  expect(['What price', 'Charge 49', 'Rivals'].map(marked)).toEqual([false, true, true]);
  expect(reasons).toEqual({ 'chat.html': 'export-extra', 'user.json': 'export-extra' });
});

test("Claude's newest branch is read, without its thinking, and an older export in order", async () => {
  const turn = (uuid, parent_message_uuid, sender, text) => ({
    uuid,
    parent_message_uuid,
    sender,
    created_at: `2024-03-01T09:0${uuid}:00.000000Z`,
    text: `Hmm. ${text}`,
    content: [
      { type: 'thinking', thinking: 'Hmm.' },
      { type: 'text', text },
    ],
  });
  const forked = [
    turn('1', '0', 'human', 'A name?'),
    turn('2', '1', 'assistant', 'Oak'),
    turn('3', '1', 'assistant', 'Elm'),
  ];
  const older = [
    { sender: 'human', text: 'Read this', attachments: [{ file_name: 'a.txt', extracted_content: 'Terms' }] },
    { sender: 'assistant', text: 'Done' },
  ];
  const { docs } = await readFiles({
    'conversations.json': json([
      { uuid: 'a', name: 'Names', chat_messages: forked },
      { uuid: 'b', name: '', chat_messages: older },
    ]),
  });
  expect(docs).toMatchObject([
    { text: '## User\n\nA name?\n\n## AI assistant (Claude), unverified\n\nElm', date: '2024-03-01T09:03:00.000Z' },
    { text: '## User\n\nRead this\n\n### Attached: a.txt\n\nTerms\n\n## AI assistant (Claude), unverified\n\nDone' },
  ]);
});

test('an export that is cut short gives what came before, and says so', async () => {
  const { docs, problems } = await readFiles({
    'conversations.json': json([{ chat_messages: 7 }, CHATGPT, CHATGPT]).slice(0, -40),
  });
  expect(docs).toHaveLength(1);
  expect(problems.map(({ message }) => message)).toEqual([
    expect.stringContaining('conversation 1'),
    expect.stringContaining('ends too soon'),
  ]);
});
