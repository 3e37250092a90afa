import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { found, paths, put } from './files.ts';
import { zipOf } from './support.ts';

const json = JSON.stringify;

type Pages = Record<number, string>;

const each = <Item>(pages: Pages, make: (day: number, text: string) => Item) =>
  Object.entries(pages).map(([day, text]) => make(Number(day), text));

const EXPORTS = {
  Claude: (pages: Pages) => ({
    'conversations.json': json(
      each(pages, (day, text) => ({
        uuid: `chat-${day}`,
        name: `Chat ${day}`,
        created_at: `2024-03-${day}T10:00:00Z`,
        chat_messages: [{ sender: 'human', text }],
      })),
    ),
  }),
  Notion(pages: Pages) {
    const wrapper = `Export-${crypto.randomUUID()}`;
    const files = each(pages, (day, text) => [
      `${wrapper}/Page ${day} ${String(day).repeat(16)}.md`,
      `# Page ${day}\n\nLast edited time: March ${day}, 2024 4:05 PM\n\n${text}`,
    ]);
    return { [`${wrapper}-Part-1.zip`]: zipOf(Object.fromEntries(files)) };
  },
  Slack: (pages: Pages) => ({
    'users.json': json([{ id: 'U1', name: 'ana' }]),
    'channels.json': json([{ id: 'C1', name: 'general' }]),
    ...Object.fromEntries(
      each(pages, (day, text) => [
        `general/2024-03-${day}.json`,
        json([{ user: 'U1', ts: `${Date.UTC(2024, 2, day, 10) / 1_000}.000100`, text }]),
      ]),
    ),
  }),
};

const MARCH = { 10: 'Tea.', 11: 'Milk.', 12: 'Rice.', 13: 'Salt.', 14: 'The door code is 1111.' };

for (const [maker, filesOf] of Object.entries(EXPORTS)) {
  test(`a newer ${maker} export takes the last one's place, and no other does`, async ({ call, folder }) => {
    const download = (name: string, pages: Pages) =>
      call('brain_import', { path: join(put(folder, { [name]: zipOf(filesOf(pages)) }), name) });
    await download('first.zip', MARCH);
    const newer = await download('second.zip', { ...MARCH, 14: 'The door code is 2222.', 15: 'Figs.' });
    expect(newer).toMatchObject({ added: 1, updated: 1, retired: 0, docs: 6 });
    expect(await paths(call)).toHaveLength(6);
    expect((await found(call, 'door')).join()).not.toContain('1111');

    expect(await download('others.zip', { 20: 'Oats.', 21: 'Plums.' })).toMatchObject({ added: 2, retired: 0 });
    expect(await download('older.zip', MARCH)).toMatchObject({ updated: 0, retired: 0 });
  });
}

test("a folder that holds an export and the user's own files is not replaced", async ({ call, folder }) => {
  await call('brain_import', { path: put(join(folder, 'stuff'), { ...EXPORTS.Claude(MARCH), 'Mine.md': 'Keep me.' }) });
  await call('brain_import', { path: put(join(folder, 'newer'), EXPORTS.Claude({ ...MARCH, 15: 'Figs.' })) });
  expect(await found(call, 'keep')).toEqual(['Keep me.']);
});
