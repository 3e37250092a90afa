import fc from 'fast-check';
import { expect } from 'vitest';
import { readInvitation, writeInvitation } from '../../src-main/base/invitation.ts';
import { setUpCompany } from '../../src-main/server/setup.ts';
import { test } from '../support/fixtures.ts';
import { appAt } from './oauth-client.ts';
import { bearer, onBothDatabases, outcomeOf, serve } from './support.ts';

onBothDatabases('the Team page’s requests', (database) => {
  async function team(home: string) {
    const server = await serve(home, await database());
    const { url, key } = server;
    const app = await appAt(url);
    async function person(company: string, scope: 'write' | 'admin', name: string) {
      const credential = await key(company, scope, name);
      const headers = bearer(credential);
      await app.connect(credential);
      await fetch(`${url}/files?name=${name}`, { method: 'POST', headers, body: '%PDF-1.7' });
      return {
        overview: async () => (await fetch(`${url}/team`, { headers })).json(),
        change: (change: object) =>
          outcomeOf(fetch(`${url}/team`, { method: 'POST', headers, body: JSON.stringify(change) })),
      };
    }
    const [admin, writer] = [await person('acme', 'admin', 'ana'), await person('acme', 'write', 'bo')];
    return { ...server, admin, writer, stranger: await person('globex', 'admin', 'cy') };
  }

  test('a member sees and ends only what is their own, and an admin only their company’s', async ({ home }) => {
    const { admin, writer, stranger } = await team(home);
    expect(await admin.change({ change: 'restrict-domain', domain: 'board', accounts: ['key:ana'] })).toBe('200');
    const [all, own] = [await admin.overview(), await writer.overview()];
    expect(all).toMatchObject({ apps: [{ account: 'key:ana' }, { account: 'key:bo' }], links: [{}, {}] });
    expect(JSON.stringify(all)).not.toMatch(/key:cy|globex|hash|holder/);
    expect(own).toMatchObject({ apps: [{ account: 'key:bo' }], links: [{ name: 'bo.pdf' }] });
    expect(own.admin).toBeUndefined();
    expect(JSON.stringify([own, await stranger.overview()])).not.toContain('board');

    const ofAdmin = [
      { change: 'revoke-key', id: all.admin.keys[0].id },
      { change: 'key-scope', id: all.admin.keys[1].id, scope: 'admin' },
      { change: 'open-domain', domain: 'board' },
      { change: 'disconnect-app', id: all.apps[0].id },
      { change: 'withdraw-link', id: all.links[0].id },
    ];
    for (const change of ofAdmin)
      for (const other of [writer, stranger]) expect(await other.change(change)).toMatch(/^40/);
    expect(await writer.change({ change: 'create-key', name: 'bo', scope: 'admin' })).toBe('403 access.scope');
    expect(await writer.change({ change: 'member', email: 'bo@acme.test', scope: 'admin' })).toBe('403 access.scope');
    expect(await admin.overview()).toEqual(all);

    expect(await writer.change({ change: 'withdraw-link', id: own.links[0].id })).toBe('200');
    expect(await writer.change({ change: 'disconnect-app', id: own.apps[0].id })).toBe('200');
    expect(await admin.overview()).toMatchObject({ apps: [all.apps[0]], links: [all.links[0]] });
  });

  test('bad changes are refused by name, and an admin cannot lock themselves out', async ({ home }) => {
    const { admin } = await team(home);
    expect(await admin.change({ change: 'revoke-key', id: 'ana' })).toBe('400 request.own-access');
    for (const email of ['nobody', 'a\0@acme.test']) {
      expect(await admin.change({ change: 'member', email })).toBe('400 member.invalid');
    }
    expect(await admin.change({ change: 'create-key', name: 'a\nb', scope: 'read' })).toBe('400 key.invalid');
    expect(await admin.change({ change: 'create-key', name: 'a', scope: 'owner' })).toBe('400 request.invalid');
    expect(await admin.change({ change: 'withdraw-link', id: '\0' })).toBe('404 link.not-found');
  });

  test('setting up gives an invitation only while a company has no admin', async ({ home }) => {
    const { store, whoami } = await serve(home, await database());
    const setUp = (googleDomain?: string) =>
      setUpCompany(store, { base: 'https://acme.test', company: 'acme', googleDomain });
    const { key } = readInvitation((await setUp('acme.test'))!)!;
    expect(await (await whoami(key)).json()).toMatchObject({ company: 'acme', scope: 'admin' });
    expect(await setUp()).toBeUndefined();
    await store.keys.revoke(key!);
    const members = await store.members('acme');
    await members.update('ana@acme.test', { scope: 'admin' });
    expect(await setUp()).toBeUndefined();
    await members.update('ana@acme.test', { blocked: 1 });
    expect(await setUp()).toContain('#brain_');
  });
});

test('an invitation is read back from any message around it', () => {
  const invitations = fc.record({
    base: fc.constantFrom('https://brain.acme.test', 'http://127.0.0.1:8787', 'https://acme.test/join/brain'),
    company: fc.stringMatching(/^[\w-]{1,64}$/),
    key: fc.option(fc.stringMatching(/^brain_[\da-f]{60}$/), { nil: undefined }),
  });
  const [before, after] = [
    fc.constantFrom('', 'Welcome! ', '<', '"', '\r\n'),
    fc.constantFrom('', '.', '>', '"', ' Bye', '\r\n'),
  ];
  fc.assert(
    fc.property(invitations, before, after, (invitation, start, end) => {
      expect(readInvitation(start + writeInvitation(invitation) + end)).toEqual(invitation);
    }),
    { seed: 20 },
  );
  for (const address of ['https://acme.test/mcp/acme', 'https://acme.test/join/brain/mcp/acme', 'brain_abc']) {
    expect(readInvitation(address)).toBeUndefined();
  }
});
