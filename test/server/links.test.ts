import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { get, type IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import { test } from '../support/fixtures.ts';
import { bearer, onBothDatabases, outcomeOf, serve } from './support.ts';

const pdf = Buffer.concat([Buffer.from('%PDF-1.7\n'), randomBytes(200_000)]);

const upload = (url: string, key?: string, query = 'name=plan.pdf', body = pdf) =>
  fetch(`${url}/files?${query}`, { method: 'POST', headers: bearer(key), body });
const revoke = (url: string, id: string, key?: string) =>
  fetch(`${url}/files/${id}`, { method: 'DELETE', headers: bearer(key) });

onBothDatabases('PDF links', (database) => {
  test('a link works for seven days from any replica, and its secret is kept nowhere', async ({ home }) => {
    const settings = await database();
    const [one, two] = [await serve(home, settings), await serve(home, settings)];
    const name = encodeURIComponent('../Q3 "計画"\r\n(final).PDF');
    const link = await (await upload(one.url, await one.key('acme', 'write'), `name=${name}`)).json();

    const download = await fetch(link.url.replace(one.url, two.url));

    expect(pdf.equals(Buffer.from(await download.arrayBuffer()))).toBe(true);
    expect(download.headers.get('content-type')).toBe('application/pdf');
    expect(decodeURIComponent(download.headers.get('content-disposition')!)).toBe(
      "attachment; filename*=UTF-8''Q3  計画 (final).pdf",
    );
    expect((Date.parse(link.expires_at) - Date.now()) / 86_400_000).toBeCloseTo(7, 1);
    const stored = await one.store.db.selectFrom('shared_files').selectAll().executeTakeFirstOrThrow();
    expect(JSON.stringify([{ ...stored, bytes: '' }, one.logs, two.logs])).not.toContain(link.url.split('/').at(-1));
  });

  test('a large file is read only as fast as it is taken, and a stalled download is dropped', async ({ home }) => {
    const { url, key } = await serve(home, await database());
    const large = Buffer.concat([pdf, randomBytes(30_000_000)]);
    const link = await (await upload(url, await key('acme', 'write'), '', large)).json();
    expect(large.equals(Buffer.from(await (await fetch(link.url)).arrayBuffer()))).toBe(true);
    const { setTimeout: limit } = ServerResponse.prototype;
    const sooner = vi.spyOn(ServerResponse.prototype, 'setTimeout').mockImplementation(function (
      this: ServerResponse,
      ms,
      then,
    ) {
      return limit.call(this, ms / 100, then);
    });
    const reads = vi.spyOn(ReadableStreamDefaultController.prototype, 'enqueue');

    const [response] = (await once(get(link.url), 'response')) as [IncomingMessage];
    await sleep(3_000);

    const read = reads.mock.calls.reduce((sum, [piece]) => sum + piece.length, 0);
    for (const spy of [reads, sooner]) spy.mockRestore();
    expect(read).toBeGreaterThan(0);
    expect(read).toBeLessThan(large.length / 2);
    await expect(once(response.resume(), 'end')).rejects.toThrow('aborted');
  });

  test('an altered, revoked or expired link is refused, and an expired file is removed', async ({ home }) => {
    const settings = await database();
    const { url, key, store } = await serve(home, settings);
    const writer = await key('acme', 'write');
    const [kept, revoked, expired] = await Promise.all([1, 2, 3].map(async () => (await upload(url, writer)).json()));
    expect(await outcomeOf(revoke(url, revoked.id, writer))).toBe('200');
    const past = new Date(Date.now() - 1).toISOString();
    await store.db.updateTable('shared_files').set({ expires_at: past }).where('id', '=', expired.id).execute();

    const altered = [
      `${kept.url}0`,
      kept.url.slice(0, -1),
      expired.url.replace(expired.id, kept.id),
      `${url}/files/%00/a`,
    ];
    for (const link of [...altered, revoked.url, expired.url]) {
      expect(await outcomeOf(fetch(link))).toBe('404 link.not-found');
    }
    expect(await outcomeOf(fetch(kept.url))).toBe('200');

    await serve(home, settings);
    const stored = () => store.db.selectFrom('shared_files').select('id').execute();
    await expect.poll(stored, { timeout: 20_000 }).toEqual([{ id: kept.id }]);
  });

  test('only a writer of the same company may share or withdraw, and only PDFs', async ({ home }) => {
    const { url, key } = await serve(home, await database());
    const [writer, reader, stranger] = [
      await key('acme', 'write'),
      await key('acme', 'read'),
      await key('globex', 'admin'),
    ];
    const link = await (await upload(url, writer)).json();

    expect(await outcomeOf(upload(url))).toBe('401 credential.missing');
    expect(await outcomeOf(upload(url, reader))).toBe('403 access.scope');
    expect(await outcomeOf(upload(url, stranger, 'company=acme'))).toBe('403 access.wrong-company');
    expect(await outcomeOf(upload(url, writer, '', Buffer.from('<html>')))).toBe('400 request.not-pdf');
    expect(await outcomeOf(revoke(url, link.id))).toBe('401 credential.missing');
    expect(await outcomeOf(revoke(url, link.id, reader))).toBe('403 access.scope');
    expect(await outcomeOf(revoke(url, link.id, stranger))).toBe('404 link.not-found');
    expect(await outcomeOf(fetch(link.url))).toBe('200');
  });

  test("one company's full allowance stops its own uploads only", async ({ home }) => {
    const { url, key, store } = await serve(home, await database());
    const writer = await key('acme', 'write');
    await upload(url, writer);
    await store.db.updateTable('shared_files').set({ size: 2_000_000_000 }).execute();

    expect(await outcomeOf(upload(url, writer))).toBe('413 request.too-large');
    expect(await outcomeOf(upload(url, await key('globex', 'write')))).toBe('200');
  });
});

test('links start with the public URL, whose path is served whether or not a proxy strips it', async ({ home }) => {
  const { url, key } = await serve(home, { FRAME_PUBLIC_URL: 'https://acme.example/brain/' });

  const link = await (await upload(`${url}/brain`, await key('acme', 'write'))).json();

  expect(link.url).toMatch(/^https:\/\/acme\.example\/brain\/files\/\w{12}\/\w{48}$/);
  expect(await outcomeOf(fetch(link.url.replace('https://acme.example', url)))).toBe('200');
  expect(await outcomeOf(fetch(link.url.replace('https://acme.example/brain', url)))).toBe('200');
});
