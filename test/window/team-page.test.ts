import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { appAt } from '../server/oauth-client.ts';
import { bearer, connectHttp, initdb, outcomeOf, serve } from '../server/support.ts';
import { startOidc } from '../support/oidc.ts';
import { describeWith } from '../support/parts.ts';
import { type Postgres, startPostgres } from '../support/postgres.ts';
import {
  describeWindow,
  dialog,
  eventually,
  expectAccessible,
  gone,
  joinTeam,
  MARKUP,
  press,
  region,
  see,
  test,
} from './support.ts';

let postgres: Postgres;

async function teamOnPostgres(folder: string) {
  const oidc = await startOidc();
  onTestFinished(oidc.close);
  const server = await serve(join(folder, 'server'), {
    DATABASE_URL: await postgres.createDatabase(),
    ...oidc.serverEnv,
  });
  await server.store.companies.set('acme', { googleDomain: 'acme.test' });
  async function share(key: string, name: string): Promise<string> {
    const request = { method: 'POST', headers: bearer(key), body: '%PDF-1.7' };
    return (await (await fetch(`${server.url}/files?name=${name}`, request)).json()).url;
  }
  return { ...server, oidc, share, idTokenOf: (email: string) => oidc.idToken(email, { nonce: `${server.url}#1` }) };
}

const copied = (page: Page) => page.evaluate(() => navigator.clipboard.readText());

async function confirm(page: Page, verb: string, what: string) {
  await press(page, `${verb} ${what}`);
  await press(dialog(page), verb);
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

async function paste(page: Page, invitation: string) {
  await press(page, 'Join a team…');
  await page.getByLabel('Invitation').fill(invitation);
  await press(page, 'Join');
}

describeWith('PostgreSQL with pgvector', initdb, 'on PostgreSQL', () => {
  beforeAll(async () => {
    postgres = await startPostgres(initdb!);
  });
  afterAll(() => postgres.remove());

  describeWindow('the Team page', () => {
    test('an admin manages members, keys, apps and links', async ({ page, visit, app, folder }) => {
      const team = await teamOnPostgres(folder);
      const [bo, cy] = [await team.idTokenOf('bo@acme.test'), await team.key('acme', 'write', 'cy')];
      const link = await team.share(bo, 'Board pack');
      const { access_token } = await (await appAt(team.url, MARKUP)).connect(cy);
      await joinTeam(app, team.url, await team.key('acme', 'admin', 'ana'));
      await visit('team');
      await see(region(page, 'Connected apps'), MARKUP);
      await expectAccessible(page);

      await confirm(page, 'Withdraw', 'Board pack.pdf');
      expect(await outcomeOf(fetch(link))).toBe('404 link.not-found');
      await confirm(page, 'Disconnect', `${MARKUP} from cy (key)`);
      expect(await outcomeOf(team.whoami(access_token))).toBe('401 credential.revoked');
      await page.getByLabel('Access of the key of cy').selectOption('Can read');
      await eventually(async () => (await (await team.whoami(cy)).json()).scope).toBe('read');
      await confirm(page, 'Revoke', 'the key of cy');
      expect(await outcomeOf(team.whoami(cy))).toBe('401 credential.revoked');

      await page.getByLabel('Access of bo@acme.test').selectOption('Can read');
      await eventually(async () => (await (await team.whoami(bo)).json()).scope).toBe('read');
      await confirm(page, 'Block', 'bo@acme.test');
      expect(await outcomeOf(team.whoami(bo))).toBe('403 access.blocked');
      await press(page, 'Unblock bo@acme.test');
      await eventually(() => outcomeOf(team.whoami(bo))).toBe('200');

      await press(page, 'Add a member…');
      await page.getByLabel('Email address').fill('Di@acme.test');
      await dialog(page).getByLabel('Access').selectOption('Admin');
      await press(page, 'Add');
      await see(page, 'Has not signed in yet');
      expect((await (await team.whoami(await team.idTokenOf('di@acme.test'))).json()).scope).toBe('admin');
    });

    test('an admin restricts a domain, admits someone, opens it, and sees who erased what', async ({
      page,
      visit,
      app,
      folder,
    }) => {
      const team = await teamOnPostgres(folder);
      const { call } = await team.connect('acme', 'write', 'cy');
      await call('brain_remember', { content: 'The offer is four million.', domain: 'board' });
      const { id } = await call('brain_remember', { content: 'A slip of the pen.' });
      await call('brain_forget', { id });
      const seenByCy = async () => (await call('brain_list', { domain: 'board' })).total;
      await joinTeam(app, team.url, await team.key('acme', 'admin', 'ana'));
      await visit('team');
      await see(region(page, 'Erasures'), 'cy (key) erased 1 memory');
      await press(page, 'Copy ids');
      await eventually(() => copied(page)).toBe(id);

      await press(page, 'Restrict a domain…');
      await dialog(page).getByLabel('Domain').fill('bord');
      await see(page, 'Check the spelling');
      await dialog(page).getByLabel('Domain').fill('Board');
      await page.getByLabel('Others').fill('Di@acme.test, ');
      await expectAccessible(page);
      await press(page, 'Restrict');
      await see(page, 'Only di@acme.test, ana (key)');
      expect(await seenByCy()).toBe(0);

      await press(page, 'Change board');
      await dialog(page).getByLabel('cy (key)').check();
      await press(page, 'Save');
      await see(page, 'ana (key), cy (key)');
      expect(await seenByCy()).toBe(1);
      await confirm(page, 'Unrestrict', 'board');
      expect(await team.store.domains.list('acme')).toEqual([]);
    });

    test('an invitation is shown once and joins in one paste; the member withdraws their link and copies a note', async ({
      page,
      visit,
      app,
      folder,
      local,
    }) => {
      const team = await teamOnPostgres(folder);
      const admin = await team.key('acme', 'admin', 'ana');
      await team.share(admin, 'Board pack');
      await local('brain_remember', { content: 'The offsite is in Lisbon.' });
      await joinTeam(app, team.url, admin);
      await visit('team');
      await press(page, 'Invite with a key…');
      await page.getByLabel('Name').fill('Eli');
      await press(page, 'Create key');
      await press(dialog(page), 'Copy invitation');
      await see(page, 'Copied');
      const invitation = await copied(page);
      const key = invitation.split('#')[1]!;
      await press(page, 'Done');
      await see(region(page, 'Keys'), 'Eli');
      expect(await page.content()).not.toContain(key);

      const link = await team.share(key, 'Offer');
      await app.handle(new Request('http://window/api/settings/leave', { method: 'POST' }));
      await paste(page, `Welcome! Here is your invitation: ${invitation}.`);
      await press(page, 'Done');
      await see(region(page, 'Your PDF links'), 'Offer.pdf');
      expect(app.host.savedSettings.read().BRAIN_URL).toBe(`${team.url}/mcp/acme`);
      expect(await page.getByText(/Board pack|Invite with a key/).count()).toBe(0);
      await confirm(page, 'Withdraw', 'Offer.pdf');
      await gone(page, 'Offer.pdf');
      expect(await outcomeOf(fetch(link))).toBe('404 link.not-found');

      await visit('memory?brain=local');
      await page.getByLabel('Select all').click();
      await press(page, 'Copy to team…');
      await press(dialog(page), 'Copy');
      const { call } = await connectHttp(`${team.url}/mcp/acme`, admin);
      await eventually(async () => (await call('brain_list')).memories).toMatchObject([
        { content: 'The offsite is in Lisbon.', created_by: 'key:Eli' },
      ]);
    });

    test('an invitation without a key leads to Google, and an admin cannot demote themselves', async ({
      page,
      visit,
      app,
      folder,
    }) => {
      const team = await teamOnPostgres(folder);
      await (await team.store.members('acme')).update('ana@acme.test', { scope: 'admin' });
      await visit('team');
      await paste(page, `${team.url}/join/acme`);
      await press(dialog(page), /^Sign in/);
      await eventually(() => app.links.length).toBe(1);
      await team.oidc.completeSignIn(app.links[0]!, 'ana@acme.test');
      await press(page, 'Done');
      await press(region(page, 'Members'), 'Copy invitation');
      await eventually(() => copied(page)).toBe(`${team.url}/join/acme`);

      const body = JSON.stringify({ change: 'member', email: ' ANA@acme.test', scope: 'write' });
      const headers = bearer(await team.idTokenOf('ana@acme.test'));
      expect(await outcomeOf(fetch(`${team.url}/team`, { method: 'POST', headers, body }))).toBe(
        '400 request.own-access',
      );
    });
  });
});
