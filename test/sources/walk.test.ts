import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Sources } from '../../src-main/sources/sources.ts';
import { folderOf, readAll, readFiles, sources, zipOf } from './support.ts';

test('hidden, lock and half-written files are left out, and a link is named', async () => {
  const junk = [
    '.env',
    '.obsidian/app.md',
    '~$Plan.docx',
    '.~lock.Plan.docx#',
    'a.pdf.crdownload',
    '~WRL0001.tmp',
    'b.md~',
  ];
  const folder = folderOf({ 'team/Plan.md': 'Plan', ...Object.fromEntries(junk.map((name) => [name, 'x'])) });
  symlinkSync(folder, join(folder, 'loop'));
  expect(await sources.list(folder)).toMatchObject({
    kind: 'folder',
    files: [{ path: 'team/Plan.md', size: 4, mtimeMs: expect.any(Number) }],
    skipped: [{ origin: 'loop', reason: 'link' }],
  });
});

test.skipIf(!process.getuid?.())('a subfolder that denies access is not an empty one', async () => {
  const folder = folderOf({ 'closed/a.md': 'a' });
  mkdirSync(join(folder, 'empty'));
  chmodSync(join(folder, 'closed'), 0);
  const listing = await sources.list(folder).finally(() => chmodSync(join(folder, 'closed'), 0o700));
  expect(listing).toMatchObject({ files: [], unreadable: [{ origin: 'closed', reason: 'unreadable' }] });
});

test.runIf(process.platform === 'linux')(
  'a subfolder that cannot be opened by its name is not an empty one',
  async () => {
    const folder = folderOf({});
    mkdirSync(join(folder, 'empty'));
    mkdirSync(Buffer.concat([Buffer.from(`${folder}/caf`), Buffer.from([0xe9])]));
    expect((await sources.list(folder)).unreadable).toMatchObject([{ origin: 'caf\ufffd', reason: 'unreadable' }]);
  },
);

test('a missing root is an error, and a single file is a source', async () => {
  const folder = folderOf({ 'a.md': 'A', 'b.md': 'B' });
  await expect(sources.list(join(folder, 'gone'))).rejects.toMatchObject({ code: 'file.missing' });
  expect((await readAll(join(folder, 'a.md'))).docs).toMatchObject([{ origin: 'a.md', text: 'A' }]);
});

test('a zip reads as its folder does, at the root or inside a folder', async () => {
  const zip = zipOf({ 'Café/Plan.md': 'Plan', '__MACOSX/._Plan.md': 'x', 'logo.png': 'x' });
  const folder = folderOf({ 'old.zip': zip });
  expect(await readAll(join(folder, 'old.zip'))).toMatchObject({
    docs: [{ key: '', origin: 'Café/Plan.md', names: ['Café', 'Plan'] }],
    reasons: { 'logo.png': 'unknown-kind' },
  });
  expect((await readAll(folder)).docs).toMatchObject([
    { key: 'Café/Plan.md', origin: 'old.zip/Café/Plan.md', names: ['old', 'Café', 'Plan'] },
  ]);
});

/** A zip of one entry, with a field of its directory changed. */
function altered(change: (zip: Buffer, directory: number) => void) {
  const zip = zipOf({ 'a.md': 'a'.repeat(100_000) });
  change(zip, zip.indexOf('PK\x01\x02'));
  return zip;
}

test('bad zips are refused by name, and the rest go in', async () => {
  let deep = zipOf({ 'a.md': 'a' });
  for (let level = 0; level < 4; level++) deep = zipOf({ 'z.zip': deep });
  const claims = (size: number) => altered((zip, at) => zip.writeUInt32LE(size, at + 24));
  const { docs, reasons } = await readFiles({
    'fine.md': 'Fine',
    'outside.zip': zipOf({ '../a.md': 'a' }),
    'huge.zip': claims(3_000_000_000),
    'liar.zip': claims(10),
    'locked.zip': altered((zip, at) => zip.writeUInt16LE(1, at + 8)),
    'many.zip': zipOf({ '1.zip': claims(60_000_000), '2.zip': claims(60_000_000) }),
    'cut.zip': deep.subarray(0, 50),
    'deep.zip': deep,
  });
  expect(docs).toMatchObject([{ text: 'Fine' }]);
  expect(reasons).toEqual({
    'outside.zip': 'unsafe-zip',
    'huge.zip': 'unsafe-zip',
    'liar.zip/a.md': 'damaged',
    'locked.zip/a.md': 'encrypted',
    'many.zip/1.zip/a.md': 'too-large',
    'many.zip/2.zip': 'unsafe-zip',
    'cut.zip': 'damaged',
    'deep.zip/z.zip/z.zip/z.zip/z.zip': 'unsafe-zip',
  });
});

test('cancelling ends the reading, and the next one works', async () => {
  const folder = folderOf({ 'a.md': 'A' });
  const { files } = await sources.list(folder);
  const cancel = new AbortController();
  const reading = sources.reading(folder, { long: true, signal: cancel.signal }, async (read) => {
    const next = read(files[0]!).next();
    cancel.abort();
    await next;
  });
  await expect(reading).rejects.toMatchObject({ code: 'call.cancelled' });
  expect((await readAll(folder)).docs).toHaveLength(1);
});

test('a file that takes too long fails by name', async () => {
  const impatient = new Sources(1);
  const { reasons } = await readAll(folderOf({ 'a.csv': 'a,b\n'.repeat(100_000) }), impatient);
  await impatient.release();
  expect(reasons).toEqual({ 'a.csv': 'stopped' });
});
