import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { commandPath } from '../support/commands.ts';
import {
  choose,
  describeWindow,
  dialog,
  eventually,
  expectAccessible,
  flip,
  gone,
  MARKUP,
  press,
  region,
  see,
  test,
  writeFile,
} from './support.ts';

const ourEntry = (env = {}) => ({ command: process.execPath, args: [commandPath()], env });
const cursorFile = (folder: string) => join(folder, '.cursor', 'mcp.json');

describeWindow('setting up in the window', () => {
  test('the first run connects a client, chooses a brain and stores a note that the client then recalls', async ({
    page,
    visit,
    folder,
    agent,
  }) => {
    mkdirSync(join(folder, '.cursor'));
    await visit('home');
    await flip(page, 'Connect Cursor');
    await see(dialog(page), cursorFile(folder));
    await expectAccessible(page);
    expect(existsSync(cursorFile(folder))).toBe(false);
    await press(dialog(page), 'Connect');
    await see(dialog(page), 'Cursor is connected');
    await see(dialog(page), 'Quit Cursor completely');
    await press(page, 'Done');
    await see(page, 'Not seen yet');

    await press(page, /On this computer/);
    await page.getByLabel('Something to remember').fill('The lease ends in June.');
    await page.keyboard.press('Enter');
    await see(page, 'It works');
    await expectAccessible(page);
    await press(page, 'Finish');

    const { results } = await (await agent('cursor-vscode')).call('brain_recall', { query: 'lease' });
    expect(results[0].content).toBe('The lease ends in June.');
    await page.reload();
    await see(page, 'Cursor searched your memory');
    await see(page, 'Used by Cursor');
    await expectAccessible(page);
  });

  test('a client’s switch keeps comments, notices a dropped entry and removes every entry of ours', async ({
    page,
    visit,
    folder,
  }) => {
    const original = '{\n  "mcpServers": {\n    // "old": {},\n    "other": { "command": "other" },\n  }\n}\n';
    const file = writeFile(cursorFile(folder), original);
    async function agree(verb: string) {
      await press(dialog(page), verb);
      await press(page, 'Done');
    }
    await visit('clients');
    await flip(page, 'Connect Cursor');
    await agree('Connect');
    expect(readFileSync(file, 'utf8')).toMatch(/"frame".*\/\/ "old".*"other" },/s);

    writeFile(file, original);
    await see(region(page, 'Cursor'), 'Not connected');
    await see(page, 'Needs attention');
    await expectAccessible(page);
    await press(page, 'Repair…');
    await agree('Connect');
    await see(region(page, 'Cursor'), 'Configured');

    writeFile(file, {
      mcpServers: {
        other: { command: 'other' },
        frame: ourEntry(),
        'frame-team': ourEntry({ BRAIN_DEFAULT_DOMAIN: 'team' }),
      },
    });
    await flip(page, 'Connect Cursor');
    await agree('Disconnect');
    expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({ mcpServers: { other: { command: 'other' } } });
  });

  test('an older Frame package is replaced only if the user leaves that ticked', async ({ page, visit, folder }) => {
    const older = {
      command: 'npx',
      args: ['-y', '@framexyz/frame-skills-mcp'],
      env: { BRAIN_DEFAULT_DOMAIN: 'sales' },
    };
    const file = writeFile(cursorFile(folder), { mcpServers: { skills: older } });
    const servers = () => JSON.parse(readFileSync(file, 'utf8')).mcpServers;
    await visit('clients');
    await flip(page, 'Connect Cursor');
    await page.getByLabel('Replace @framexyz/frame-skills-mcp').uncheck();
    await press(dialog(page), 'Connect');
    await press(page, 'Done');
    expect(Object.keys(servers()).sort()).toEqual(['frame', 'skills']);

    await press(page, 'Review…');
    await press(dialog(page), 'Connect');
    await see(dialog(page), 'Backup');
    expect(servers()).toEqual({ frame: expect.objectContaining({ env: expect.objectContaining(older.env) }) });
  });

  test('joining a team signs in through the provider and copies only the chosen memories', async ({
    page,
    visit,
    app,
    agent,
    team,
  }) => {
    const claude = await agent();
    for (const content of ['Payouts run at nine.', 'My dentist is on Friday.'])
      await claude.call('brain_remember', { content });
    await visit('settings');
    await press(page, 'Join a team…');
    await page.getByLabel('Server address').fill(team.oidc.issuer);
    await press(page, 'Join');
    await dialog(page).getByRole('alert').waitFor();
    expect(app.host.savedSettings.read().BRAIN_URL).toBeUndefined();

    await page.getByLabel('Server address').fill(team.label);
    await press(page, 'Join');
    await see(page, 'Sign-in needed');
    await press(dialog(page), 'Sign in with Google');
    await see(dialog(page), 'Finish signing in');
    await team.oidc.completeSignIn(app.links[0]!, 'member@acme.test');
    await see(dialog(page), /member@acme.test in acme.*Valid until/);
    await expectAccessible(page);

    await press(dialog(page), 'Choose memories to copy');
    await page.getByLabel('Select: Payouts').check();
    await press(page, 'Copy to team…');
    await press(dialog(page), 'Copy');
    await see(page, 'Copied 1 memory');
    const { memories } = await claude.call('brain_list');
    expect(memories).toMatchObject([{ content: 'Payouts run at nine.', created_by: 'member@acme.test' }]);
    await page.getByLabel('Brain', { exact: true }).selectOption({ label: team.label });
    await gone(page, 'My dentist');
    await see(page, 'Payouts run at nine.');

    await visit('settings');
    await press(page, 'Sign out');
    await see(page, 'Not signed in');
    await press(page, 'Leave…');
    await press(page, 'Use this computer');
    await eventually(async () => (await claude.call('brain_list')).total).toBe(2);
  });

  test('settings are saved, a folder that does not exist is refused, and the theme outlives the page', async ({
    page,
    visit,
    agent,
    folder,
  }) => {
    await visit('settings');
    await page.getByLabel('Default domain').fill('Sales');
    await page.getByLabel('Brand folder').fill(join(folder, 'nowhere'));
    await press(page, 'Save');
    await see(page, 'is not a folder');
    await expectAccessible(page);
    await page.getByLabel('Brand folder').clear();
    await page.keyboard.press('Control+Enter');
    await gone(page, 'is not a folder');
    const claude = await agent();
    await eventually(async () => (await claude.call('brain_health')).domain).toBe('sales');

    await choose(page, 'Dark');
    const scheme = () => page.evaluate('getComputedStyle(document.documentElement).colorScheme');
    await eventually(scheme).toBe('dark');
    await page.reload();
    await eventually(scheme).toBe('dark');
  });

  test('diagnostics tries a tool from its schema, asks before a write, and lists only calls that someone made', async ({
    page,
    visit,
    app,
    agent,
  }) => {
    await visit('diagnostics');
    await see(page, 'Data folder');
    await expectAccessible(page);
    await choose(page, 'Tools');
    await press(page, 'brain_remember');
    await page.getByLabel('content').fill(MARKUP);
    await page.getByText('Optional arguments').click();
    await page.getByLabel('tags').fill('one, two');
    await page.getByLabel('tier').fill('1');
    await press(page, 'Run…');
    await see(dialog(page), 'changes real data');
    expect(await (await app.host.activity.calls()).recent(9)).toEqual([]);
    await press(page, 'Run it');
    await see(page, 'Succeeded');
    await page.keyboard.press('Escape');

    await press(page, 'brain_recall');
    await page.getByLabel('query').fill('bold');
    await page.keyboard.press('Control+Enter');
    await see(region(page, 'Result'), '<b>bold</b>');
    expect(JSON.parse(await region(page, 'Result').innerText()).results[0]).toMatchObject({
      tags: ['one', 'two'],
      tier: 1,
    });
    await expectAccessible(page);
    await page.keyboard.press('Escape');

    await flip(page, 'Offer Design tools');
    await see(page, 'Saved.');
    const claude = await agent();
    expect((await claude.client.listTools()).tools.filter(({ name }) => name.startsWith('brings_'))).toEqual([]);
    await choose(page, 'Calls');
    await claude.fail('brain_pin', { id: 'missing', tier: 1 });
    await see(page, 'memory.not-found');
    expect(await page.locator('tbody code').allInnerTexts()).toEqual(['brain_pin', 'brain_recall', 'brain_remember']);
    await expectAccessible(page);
    await flip(page, 'Errors only');
    await gone(page, 'brain_recall');

    await press(page, 'Copy diagnostics');
    await see(page, 'Copied');
    const report = await page.evaluate('navigator.clipboard.readText()');
    expect(report).toContain('memory.not-found');
    expect(report).not.toContain('bold');
  });

  test('the keyboard reaches any page, and the window says so when the app has stopped', async ({
    page,
    visit,
    app,
  }) => {
    await visit('home');
    await see(page, 'Ready');
    await page.keyboard.press('Control+k');
    await expectAccessible(page);
    await page.keyboard.type('pers');
    await page.keyboard.press('Enter');
    await see(page, 'Built-in personas');
    await page.keyboard.press('Control+k');
    await page.keyboard.type('lease');
    await page.keyboard.press('Enter');
    await see(page, 'No memory matches');
    expect(await page.getByRole('searchbox').inputValue()).toBe('lease');

    app.stopServing();
    await page.getByRole('link', { name: 'Clients' }).click();
    await see(page, 'Frame Companion is not running.');
  });
});
