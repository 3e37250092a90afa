import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { writeLock } from '../../src-main/personas/lock.ts';
import {
  choose,
  describeWindow,
  dialog,
  eventually,
  flip,
  press,
  region,
  see,
  skipFirstRun,
  test,
  writeFile,
} from './support.ts';

const cursorFile = (folder: string) => join(folder, '.cursor', 'mcp.json');
const seeState = (page, words: string) => see(page.getByRole('navigation'), words);
const callAt = (at: number, outcome = 'ok', client = 'claude-ai') => ({
  at: new Date(at).toISOString(),
  tool: 'brain_list',
  client,
  ms: 1,
  tokens: 1,
  outcome,
  memories: [],
});

async function signedIn(app, team) {
  await app.host.savedSettings.update({ BRAIN_URL: team.url });
  await app.brains.signIn('');
  await team.oidc.completeSignIn(app.links[0], 'member@acme.test');
  await eventually(async () => (await app.status()).brains[0].access.company).toBe('acme');
}

describeWindow('what the window says of its health', () => {
  test('a blocked member is told so, until the block is lifted', async ({ page, visit, app, agent, team }) => {
    await skipFirstRun(app);
    await signedIn(app, team);
    const members = await team.store.members('acme');
    await members.update('member@acme.test', { blocked: 1 });
    const claude = await agent();
    await claude.fail('brain_list');
    for (const route of ['home', 'diagnostics']) {
      await visit(route);
      await seeState(page, 'Needs attention');
      await see(page.locator('.notice'), 'member@acme.test is blocked');
    }
    await members.update('member@acme.test', { blocked: 0 });
    await claude.call('brain_list');
    await seeState(page, 'Ready');
  });

  test('a connected client’s invalid file needs attention, and another client’s does not', async ({
    page,
    visit,
    app,
    folder,
  }) => {
    writeFile(join(folder, '.gemini', 'settings.json'), '{,');
    writeFile(cursorFile(folder), {});
    await app.clients.apply('cursor', 'connect');
    await visit('clients');
    await seeState(page, 'Ready');
    writeFile(cursorFile(folder), `${readFileSync(cursorFile(folder), 'utf8')}}`);
    await seeState(page, 'Needs attention');
    await see(region(page, 'Cursor'), 'is not valid JSON');
    await press(region(page, 'Cursor'), 'Copy the path');
    await eventually(() => page.evaluate('navigator.clipboard.readText()')).toBe(cursorFile(folder));
    await press(region(page, 'Cursor'), 'Dismiss');
    await seeState(page, 'Ready');
  });

  test('an entry that was removed by hand can be dismissed, which leaves the file alone', async ({
    page,
    visit,
    app,
    folder,
  }) => {
    await skipFirstRun(app);
    writeFile(cursorFile(folder), {});
    await app.clients.apply('cursor', 'connect');
    writeFile(cursorFile(folder), '{ }');
    await visit('home');
    await press(page, 'Dismiss');
    await seeState(page, 'Ready');
    expect(readFileSync(cursorFile(folder), 'utf8')).toBe('{ }');
  });

  test('personas without a required role, and a brand folder that is gone, need attention', async ({
    page,
    visit,
    app,
    folder,
  }) => {
    await skipFirstRun(app);
    const [personas, file, text] = [
      join(folder, 'personas'),
      'chief-of-staff.md',
      '# Chief of Staff\n\nRoutes the work.\n',
    ];
    writeFile(join(personas, file), text);
    await writeLock(personas, new Map([[file, text]]));
    await app.host.savedSettings.update({ FRAME_PERSONAS_DIR: personas, FRAME_BRAND_DIR: join(folder, 'gone') });
    await visit('home');
    await seeState(page, 'Needs attention');
    await see(page, 'has no head-of-compliance.md');
    await page.getByRole('button', { name: 'Choose a brand folder…' }).waitFor();
    await press(page, 'Choose a personas folder…');
    await page.getByLabel('Personas folder').waitFor();
  });

  test('the first run does not say "It works" while the server is down', async ({ page, visit, app, agent, team }) => {
    await signedIn(app, team);
    const claude = await agent();
    await claude.call('brain_whoami');
    await visit('home');
    await page.getByLabel('Something to remember').waitFor();
    await claude.call('brain_list');
    await see(page, 'It works');
    await team.stop();
    await claude.fail('brain_list');
    await claude.call('brain_whoami');
    await page.reload();
    await see(page, 'cannot be reached');
    await page.getByLabel('Something to remember').waitFor();
    expect(await page.getByText('It works').count()).toBe(0);
  });

  test('Diagnostics counts every call, and finds an error behind the latest 500', async ({ page, visit, app }) => {
    const now = Date.now();
    app.host.activity.record(callAt(now - 7_200_000, 'memory.not-found', 'cursor-vscode'));
    for (let n = 0; n < 620; n++) app.host.activity.record(callAt(now - 1_000));
    await visit('diagnostics');
    await see(page, '621 calls, 1 error');
    await choose(page, 'Calls');
    for (const shown of [200, 400, 600]) {
      await see(page, `${shown} of 621 calls`);
      await press(page, 'Show more');
    }
    await eventually(() => page.locator('tbody tr').count()).toBe(621);
    await flip(page, 'Errors only');
    await eventually(() => page.locator('tbody .badge').allInnerTexts()).toEqual(['memory.not-found']);
    await flip(page, 'Errors only');
    await page.getByRole('searchbox').fill('claude desk');
    await see(page, '200 of 620 calls');
  });

  test('Diagnostics leaves addresses as they are, and gives local times', async ({ page, visit, app, team }) => {
    await app.host.run('brain_remember', { content: 'One.' }, app.host.origin('claude-ai'));
    await (await app.host.group('brain')).backup.renewIfDue();
    await visit('diagnostics');
    await see(region(page, 'Checks'), /made \w+ \d+, \d{4}/);
    await signedIn(app, team);
    await press(page, 'Check again');
    await see(region(page, 'Checks'), /^http:\/\/127\.0\.0\.1/);
  });

  test('a double click on Connect connects once, and says so', async ({ page, visit, folder }) => {
    mkdirSync(join(folder, '.cursor'));
    await visit('clients');
    await flip(page, 'Connect Cursor');
    await see(dialog(page), cursorFile(folder));
    const posts: string[] = [];
    page.on('request', (request) => request.url().endsWith('/apply') && posts.push(request.url()));
    await dialog(page).getByRole('button', { name: 'Connect' }).dblclick();
    await see(dialog(page), 'Cursor is connected');
    expect(posts).toHaveLength(1);
  });

  test('a tool’s form stays at the field being typed in', async ({ page, visit }) => {
    await page.setViewportSize({ width: 760, height: 520 });
    await visit('diagnostics?tab=tools');
    await press(page, 'brain_recall');
    await page.getByLabel('query').fill('lease');
    await page.getByText('Optional arguments').click();
    await press(dialog(page), 'Run');
    await see(dialog(page), 'Succeeded');
    await page.getByLabel('query').click();
    const place = await page.getByLabel('query').boundingBox();
    await page.keyboard.type(' ends');
    expect(await page.getByLabel('query').boundingBox()).toEqual(place);
  });

  test('a long client name widens no page, and a click outside closes Jump to', async ({ page, visit, app, agent }) => {
    await skipFirstRun(app);
    await page.setViewportSize({ width: 760, height: 520 });
    await (await agent('W'.repeat(80))).call('brain_list');
    for (const route of ['home', 'clients', 'diagnostics?tab=calls']) {
      await visit(route);
      await see(page, 'WWWW');
      const overflowing =
        "[...document.querySelectorAll('main, .card, .row')].filter((box) => box.scrollWidth > box.clientWidth).length";
      expect(await page.evaluate(overflowing), route).toBe(0);
    }
    await page.keyboard.press('Control+k');
    await see(dialog(page), 'Brand preview');
    await page.mouse.click(740, 500);
    await dialog(page).waitFor({ state: 'detached' });
  });
});
