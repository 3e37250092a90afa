import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import {
  choose,
  describeWindow,
  dialog,
  eventually,
  expectAccessible,
  flip,
  gone,
  joinTeam,
  MARKUP,
  press,
  region,
  see,
  test,
  writeFile,
} from './support.ts';

describeWindow('the Memory page', () => {
  test('a memory is added, found with its reason, pinned and forgotten, and its markup stays text', async ({
    page,
    visit,
    agent,
  }) => {
    const claude = await agent();
    await visit('memory');
    await see(page, 'Nothing is remembered yet');
    await press(page, 'Add memory');
    await page.getByLabel('What to remember').fill(`Leases: ${MARKUP}`);
    await page.keyboard.press('Control+Enter');
    const details = page.getByLabel('Memory details');
    await see(details, MARKUP);
    await press(details, 'Pin');
    await see(details, 'Unpin');
    expect((await claude.call('brain_wake_up')).memories).toMatchObject([{ content: `Leases: ${MARKUP}`, tags: [] }]);

    await claude.call('brain_remember', { content: 'Stored while the window is open.' });
    await see(page, 'Stored while the window is open.');
    await page.getByLabel('Search memories').fill('leases');
    await see(page, 'Found by “leases”');
    expect(await page.locator('main img, main b').count()).toBe(0);
    await expectAccessible(page);

    await press(details, 'Forget…');
    await press(dialog(page), 'Forget');
    await see(page, 'No memory matches');
    expect((await claude.call('brain_list')).total).toBe(1);
  });

  test('one client’s recent memories are forgotten in one action, and all others stay', async ({
    page,
    visit,
    app,
  }) => {
    const store = (client: string, memory: object) => app.host.run('brain_remember', memory, app.host.origin(client));
    for (let n = 0; n < 5; n++) await store('careful', { content: `Decision ${n}` });
    for (let n = 0; n < 60; n++) await store('noisy', { content: `Junk ${n}` });
    await visit('memory');
    await see(page, '65 memories');
    await press(page, 'Show more');
    await page.getByLabel('Select: Decision 0').check();
    await page.getByLabel('Client', { exact: true }).selectOption('noisy');
    await page.getByLabel('Date', { exact: true }).selectOption('Last hour');
    await see(page, '60 memories');
    await page.getByLabel('Select all').click();
    await see(page, '60 of 60 memories selected');
    await store('noisy', { content: 'Stored after the selection.' });
    await press(page, 'Forget selected…');
    await press(dialog(page), 'Forget');
    await see(page, 'Forgot 60 memories');

    const left = await app.host.run('brain_list', {}, app.host.origin('test'));
    expect(left.structuredContent?.total).toBe(6);
    expect(JSON.stringify(left)).not.toContain('Junk');
  });

  test('it shows what a client was given, and a correction shows in the next recall', async ({
    page,
    visit,
    agent,
  }) => {
    const claude = await agent();
    const tail = ' Details follow.'.repeat(2_500);
    await claude.call('brain_remember', { content: `The lease ends in June.${tail}`, tags: ['office'], domain: 'ops' });
    await claude.call('brain_remember', { content: 'Unrelated.', domain: 'ops' });
    await claude.call('brain_recall', { query: 'lease', domain: 'ops' });
    await visit('memory?tab=recalled');
    const given = region(page, 'Memories returned');
    await see(given, 'What Claude Desktop was given');
    await see(given, 'The lease ends in June.');
    expect(await given.getByRole('link').count()).toBe(1);
    await expectAccessible(page);

    await given.getByRole('link').click();
    await press(page, 'Correct…');
    expect(await page.getByLabel('Corrected text').inputValue()).toBe(`The lease ends in June.${tail}`);
    await page.getByLabel('Corrected text').fill('The lease ends in July.');
    await press(page, 'Save');
    await see(region(page, 'Links'), 'supersedes');
    await expectAccessible(page);
    const { results } = await claude.call('brain_recall', { query: 'lease', domain: 'ops' });
    expect(results).toMatchObject([{ content: 'The lease ends in July.', tags: ['office'] }]);

    await region(page, 'Links').getByRole('link', { name: 'June' }).click();
    await see(page, 'no longer recalled');
    await page.keyboard.press('Escape');
    await gone(page, 'no longer recalled');
  });

  test('forgetting a correction asks what becomes of its earlier versions, and never touches a later one', async ({
    page,
    visit,
    local,
  }) => {
    const ids: string[] = [];
    for (const month of ['March', 'April', 'May', 'June', 'July', 'August']) {
      ids.push((await local('brain_remember', { content: `It ends in ${month}.`, supersedes: ids.at(-1) })).id);
    }
    async function forget(index: number, label: string, choice?: string) {
      await visit(`memory?id=${ids[index]}`);
      await press(page, 'Forget…');
      await (choice ? page.getByLabel(label).selectOption(choice) : see(dialog(page), label));
      await press(dialog(page), 'Forget');
      await page.getByLabel('Memory details').waitFor({ state: 'detached' });
      const { memories } = await local('brain_list');
      return memories.map(({ content, superseded }: any) => content.slice(11, -1) + (superseded ? '' : ' now'));
    }
    expect(await forget(1, 'Its 1 earlier version', 'erase')).toEqual(['August now', 'July', 'June', 'May']);
    expect(await forget(5, 'Its 3 earlier versions', 'restore')).toEqual(['July now', 'June', 'May']);
    expect(await forget(4, 'Its 2 earlier versions')).toEqual(['June', 'May']);
  });

  test('while a search is on its way, the list before it cannot be selected', async ({ page, visit, app }) => {
    for (const content of ['Junk', 'Precious'])
      await app.host.run('brain_remember', { content }, app.host.origin('test'));
    await visit('memory');
    await see(page, '2 memories');
    let answer = () => {};
    const answered = new Promise<void>((resolve) => (answer = resolve));
    await page.route('**/memory/list', (route) => answered.then(() => route.continue()));
    await page.getByLabel('Search memories').fill('junk');
    await eventually(() => page.getByLabel('Select all').isDisabled()).toBe(true);
    expect(await page.getByLabel('Select: Precious').isDisabled()).toBe(true);
    answer();
    await page.getByLabel('Select all').click();
    await see(page, '1 of 1 memory selected');
  });

  test('a team’s brain is named before it is changed, and its key is removed only after asking', async ({
    page,
    visit,
    app,
    team,
  }) => {
    await joinTeam(app, team.url, await team.key('acme', 'write'));
    await visit('memory');
    await press(page, 'Add memory');
    await see(dialog(page), `for everyone on ${team.label}`);
    await page.getByLabel('What to remember').fill('Shared.');
    await press(page, 'Remember');
    await press(page, 'Forget…');
    await see(dialog(page), `for everyone on ${team.label}`);
    await press(dialog(page), 'Cancel');
    await choose(page, 'Import and export');
    await page.getByLabel('Brain', { exact: true }).waitFor({ state: 'detached' });

    const state = async () => (await app.status()).brains[0]?.access?.state;
    await visit('settings');
    await press(page, 'Remove key…');
    await see(dialog(page), 'your own copy');
    expect(await state()).toBe('signed-in');
    await press(dialog(page), 'Remove key');
    await eventually(state).toBe('signed-out');
  });

  test('docs show their revisions, an entity its timeline, and files go in and out', async ({
    page,
    visit,
    agent,
    folder,
  }) => {
    const claude = await agent();
    for (const content of ['First plan\n', `${MARKUP}\n`])
      await claude.call('brain_doc_write', { path: 'plans.spring', content });
    for (const [object, valid_from] of [
      ['Engineering', '2024-01-01'],
      ['Operations', '2025-01-01'],
    ]) {
      await claude.call('brain_kg_add', {
        subject: 'Payouts',
        predicate: 'owned_by',
        object,
        valid_from,
        replaces: true,
      });
    }
    await visit('memory?tab=docs');
    await see(region(page, 'Doc'), MARKUP);
    await flip(page, 'Show changes');
    await see(page, '-First plan');
    await expectAccessible(page);
    await page.getByLabel('Revision', { exact: true }).selectOption('1');
    await gone(page, MARKUP);

    await choose(page, 'People and things');
    await page.getByLabel('A person, project or thing').fill('payouts');
    await see(page.locator('.timeline'), 'Operations');
    expect(await page.locator('.timeline li').allInnerTexts()).toEqual([
      expect.stringMatching(/Engineering\s+From Jan 1, 2024 until Jan 1, 2025/),
      expect.stringMatching(/Operations Now/),
    ]);
    await expectAccessible(page);

    await choose(page, 'Import and export');
    await page
      .getByLabel('File to import')
      .fill(writeFile(join(folder, 'rows.jsonl'), '{"content":"Imported."}\n{broken\n'));
    await press(page, 'Import');
    await see(page, 'Added 1 memory');
    await see(page, 'Line 2');
    await page.getByLabel('Save as').fill(join(folder, 'out.jsonl'));
    await press(page, 'Export');
    await see(page, 'Exported 1 memory, 1 doc, 2 facts');
    expect(readFileSync(join(folder, 'out.jsonl'), 'utf8')).toContain('Imported.');
    await expectAccessible(page);
  });
});
