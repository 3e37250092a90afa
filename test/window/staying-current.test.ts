import { choose, describeWindow, gone, see, skipFirstRun, test } from './support.ts';

describeWindow('an open window', () => {
  test('follows what a client does to docs and to the open memory', async ({ page, visit, agent }) => {
    const claude = await agent();
    const { id } = await claude.call('brain_remember', { content: 'The lease ends in June.' });
    await visit(`memory?id=${id}`);
    await see(page.getByLabel('Memory details'), 'The lease ends');
    await claude.call('brain_forget', { id });
    await see(page, 'This memory has been forgotten.');
    await gone(page, 'The lease ends');

    await choose(page, 'Docs');
    await see(page, 'No docs yet');
    await claude.call('brain_doc_write', { path: 'plans.spring', content: 'Move in April.' });
    await see(page, 'Move in April.');
  });

  test('does not call an old event "just now"', async ({ page, visit, app }) => {
    await skipFirstRun(app);
    await app.host.run('brain_list', {}, app.host.origin('claude-ai'));
    await page.clock.install();
    await visit('home');
    await see(page, 'just now');
    await page.clock.fastForward('02:30:00');
    await see(page, '2 hours ago');
  });
});
