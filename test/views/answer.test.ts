import { join } from 'node:path';
import { expect } from 'vitest';
import { eventually, startTeam, userIn } from '../panel/support.ts';
import { connectHttp, serve } from '../server/support.ts';
import type { Connection } from '../support/calls.ts';
import { startService, stopProcess } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { gone, MARKUP, see } from '../window/support.ts';
import { connectDrawing, DRAWS_VIEWS, describeViews, openChat, press } from './support.ts';

const question = 'How long is the refund window?';
const [OLDER, NEWER] = ['The refund window is 14 days.', 'The refund window is now 30 days.'];

async function askAboutRefunds({ client, call }: Connection) {
  await call('brain_remember', { content: OLDER, occurred_at: '2025-03-04', author: 'Support' });
  await call('brain_remember', { content: NEWER, occurred_at: '2026-02-11', author: 'Finance' });
  const content =
    '# Refunds\n\n## Window\n\nThe refund window starts on the day of delivery, not the day of the order.';
  await call('brain_doc_write', { path: 'policies.refunds', content });
  const chat = await openChat(client);
  const result = await chat.ask('brain_ask', { question });
  const source = (text: string) => chat.view.getByRole('listitem').filter({ hasText: text });
  const recalled = async () =>
    (await call('brain_recall', { query: 'refund window' })).results.map(({ content }: any) => content);
  return { ...chat, result, source, recalled };
}

async function keepThenForget(chat: Awaited<ReturnType<typeof askAboutRefunds>>, between = async () => {}) {
  const { view, source, recalled } = chat;
  await see(source(OLDER), 'Mar 4, 2025 · Support');
  await see(source('day of delivery'), 'policies.refunds');
  await press(source(NEWER), 'Keep the newer note…');
  await see(view.getByRole('alertdialog'), OLDER);
  expect(chat.calls).toEqual([]);
  await press(view, 'Keep the newer');
  await see(source(OLDER).last(), 'Corrected since');
  expect(await recalled()).toEqual([NEWER]);

  await between();
  await source(NEWER).getByRole('button', { name: 'Forget…' }).dblclick();
  await press(view, 'Cancel');
  expect(await recalled()).toEqual([NEWER]);
  await press(source(NEWER), 'Forget…');
  await press(view, 'Forget');
  await gone(view, NEWER);
  expect(await recalled()).toEqual([]);
  await eventually(() => chat.told.at(-1)).toMatch(/supersedes.*\n.*erased/);
}

describeViews('the answer view', () => {
  test('sources have dates, and the buttons ask first and outlast a restart of the app', async ({ folder }) => {
    const startApp = () => startService(['ui'], { env: userIn(folder) });
    const app = await startApp();
    const chat = await askAboutRefunds(await connectDrawing(folder));
    await see(chat.view, NEWER);
    await chat.expectAccessible('answer');
    await keepThenForget(chat, async () => {
      await stopProcess(app.child);
      await startApp();
    });

    // The saved chat still holds the note.
    await chat.draw('brain_ask', { question }, chat.result);
    await press(chat.source(NEWER), 'Forget…');
    await chat.expectAccessible('forgetting');
    await press(chat.view, 'Forget');
    await see(chat.view, 'nothing was erased');
  });

  test("a team's answer works the same, through the launcher or straight from the server", async ({ folder }) => {
    const { url, key } = await serve(join(folder, 'server'));
    const member = await connectDrawing(folder, { BRAIN_URL: url, BRAIN_API_KEY: await key('acme', 'write') });
    await keepThenForget(await askAboutRefunds(member));
    await keepThenForget(
      await askAboutRefunds(await connectHttp(`${url}/mcp`, await key('globex', 'write'), DRAWS_VIEWS)),
    );
  });

  test("a private note is marked, cannot replace the team's, and shows while the server is away", async ({
    folder,
  }) => {
    const { url, key, stop } = await startTeam(folder);
    const { client, call } = await connectDrawing(folder, {
      BRAIN_URL: url,
      BRAIN_API_KEY: await key('acme', 'write'),
    });
    await call('brain_remember', { content: OLDER, occurred_at: '2025-03-04' });
    await call('brain_remember', { content: NEWER, private: true });
    const chat = await openChat(client);
    const source = (text: string) => chat.view.getByRole('listitem').filter({ hasText: text });
    await chat.ask('brain_ask', { question });
    await see(source(NEWER), 'Private');
    expect(await source(OLDER).textContent()).not.toContain('Private');
    expect(await chat.view.getByRole('button', { name: 'Keep the newer' }).count()).toBe(0);

    await stop();
    await call('brain_remember', { content: 'The refund window for gifts is 60 days.' });
    await chat.ask('brain_ask', { question });
    await see(chat.view, 'server did not answer');
    await see(source('gifts'), 'Not sent yet');
    await press(source(NEWER), 'Forget…');
    await press(chat.view, 'Forget');
    await see(chat.view, 'Forgotten');
  });

  test('a member who may only read is told so, and the note stays', async ({ folder }) => {
    const { url, key } = await serve(join(folder, 'server'));
    await (await connectHttp(`${url}/mcp`, await key('acme', 'write'))).call('brain_remember', { content: OLDER });
    const { client } = await connectDrawing(folder, { BRAIN_URL: url, BRAIN_API_KEY: await key('acme', 'read') });
    const chat = await openChat(client);
    await chat.ask('brain_ask', { question });
    await press(chat.view, 'Forget…');
    await press(chat.view, 'Forget');
    await see(chat.view.getByRole('alert'), /write/);
    await see(chat.view, OLDER);
  });

  test("stored text stays text, in the client's own colours and at a phone's width", async ({ folder }) => {
    const { client, call } = await connectDrawing(folder);
    const variables = { '--color-background-primary': 'light-dark(#fffaf0, #30302e)' };
    const chat = await openChat(client, { theme: 'dark', styles: { variables } });
    const { view } = chat;
    await chat.ask('brain_ask', { question });
    await see(view, 'Nothing in the brain matches this');

    const content = `${MARKUP} </script> The refund window is long. ${'x'.repeat(500)} End.`;
    await call('brain_remember', { content, author: MARKUP });
    await chat.page.addStyleTag({ content: 'iframe { width: 320px }' });
    await chat.ask('brain_ask', { question: `${question} ${MARKUP}` });
    await press(view, 'Show all');
    expect(await view.locator('blockquote').textContent()).toBe(content);
    expect(await view.locator('img, b').count()).toBe(0);
    expect(await view.evaluate((body) => body.scrollWidth)).toBe(320);

    const background = () => view.evaluate((body) => getComputedStyle(body).backgroundColor);
    expect(await background()).toBe('rgb(48, 48, 46)');
    await chat.setContext({ theme: 'light', styles: { variables } });
    await eventually(background).toBe('rgb(255, 250, 240)');
  });
});
