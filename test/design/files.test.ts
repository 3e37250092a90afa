import * as fs from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { deleteNodes } from '../../src-main/design/edits/structure.ts';
import { DocumentFile } from '../../src-main/design/files/document-file.ts';
import { Snapshots } from '../../src-main/design/files/snapshots.ts';
import { DesignStore } from '../../src-main/design/files/store.ts';
import { envelopeOf } from '../../src-main/design/tools/edit-replies.ts';
import { test } from '../support/fixtures.ts';
import { documentOf, editor, rectangles, saved, sidecars, uuid, writeDesign } from './support.ts';

vi.mock('node:fs', async (original) => {
  const real = await original<typeof fs>();
  return { ...real, linkSync: vi.fn(real.linkSync) };
});

const origin = { x: 0, y: 0 };

/** Deletes the first node, running `meanwhile` between the read and the save. */
async function editWhile(path: string, home: string, meanwhile: () => void, dryRun = false) {
  const request = { path, expectedRevision: 0, dryRun };
  const outcome = await new DesignStore(home, () => {}).edit(request, (design) => {
    meanwhile();
    return deleteNodes([uuid(1)])(design);
  });
  return envelopeOf('node.delete', request, outcome);
}

test('a file with a BOM, CRLF and its keys in another order is saved in the standard layout', async ({
  folder,
  connection,
}) => {
  const path = join(folder, 'windows.json');
  const document = documentOf([{ type: 'text', content: 'Grüße \ud83d' }, { type: 'ellipse' }]);
  const reversed = (_: string, value: any) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  fs.writeFileSync(path, `\ufeff${JSON.stringify(document, reversed, '\t').replaceAll('\n', '\r\n')}`);

  await editor(connection, path).edit('delete_nodes', { nodeIds: [uuid(2)] });

  expect(fs.readFileSync(path, 'utf8')).toBe(
    saved({ ...documentOf([{ type: 'text', content: 'Grüße \ud83d' }]), revision: 1 }),
  );
});

test('bytes that are not UTF-8 are refused, not replaced', async ({ folder, connection }) => {
  const path = join(folder, 'latin.json');
  const bytes = Buffer.from(saved(documentOf([{ type: 'text', content: 'Grüße' }])), 'latin1');
  fs.writeFileSync(path, bytes);

  expect(await editor(connection, path).refused('create_frame', origin)).toMatchObject({
    code: 'document.invalid-json',
    fix: 'Save it again as UTF-8.',
  });
  expect(fs.readFileSync(path)).toEqual(bytes);
});

test('an invalid file is explained: the unknown key is named, and broken JSON is not quoted', async ({
  folder,
  fail,
}) => {
  fs.writeFileSync(join(folder, 'extra.json'), saved(documentOf([{ type: 'ellipse', shadow: 1 }])));
  fs.writeFileSync(join(folder, 'notes.txt'), 'password: hunter2');

  const unknown = await fail('brings_inspect_document', { path: 'extra.json' });
  expect(unknown).toMatchObject({
    code: 'field.unknown',
    path: '/nodes/0',
    message: expect.stringContaining('"shadow"'),
  });
  expect((await fail('brings_inspect_document', { path: 'notes.txt' })).text).not.toContain('pass');
});

test.for(['// Reviewed', '"extra": NaN,', '<<<<<<< HEAD'])(
  'broken JSON is placed by its line: %s',
  async (fault, { folder, fail }) => {
    const lines = saved(documentOf(rectangles(1))).split('\n');
    fs.writeFileSync(join(folder, 'broken.json'), lines.toSpliced(3, 0, fault).join('\r\n'));

    expect((await fail('brings_inspect_document', { path: 'broken.json' })).message).toContain('at line 4.');
  },
);

test.for([230, 255])('a file name of %i bytes can be edited', async (length, { folder, connection }) => {
  const path = writeDesign(folder, [], `${'é'.repeat(100)}${'n'.repeat(length - 205)}.json`);

  expect((await editor(connection, path).edit('create_frame', origin)).revision.after).toBe(1);
  expect(sidecars(folder)).toEqual([]);
});

test.skipIf(process.platform === 'win32')(
  'saving keeps the mode bits and the owner',
  async ({ folder, connection }) => {
    const path = writeDesign(folder, []);
    fs.chmodSync(path, 0o664);
    if (process.getuid?.() === 0) fs.chownSync(path, 1234, 5678);
    const { mode, uid, gid, ino } = fs.statSync(path);

    await editor(connection, path).edit('create_frame', origin);

    expect(fs.statSync(path)).toMatchObject({ mode, uid, gid });
    expect(fs.statSync(path).ino).not.toBe(ino);
  },
);

test('edits sent together take turns, even through a linked folder', async ({ folder, call }) => {
  writeDesign(folder, []);
  fs.symlinkSync(folder, join(folder, 'alias'), 'junction');
  const edits = Array.from({ length: 12 }, (_, revision) =>
    call('brings_create_text', {
      path: revision % 2 ? 'alias/design.json' : 'design.json',
      expectedRevision: revision,
      ...origin,
      content: 'x',
      fitText: revision === 0,
    }),
  );

  expect((await Promise.all(edits)).map(({ revision }) => revision.after)).toEqual([
    1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
  ]);
});

test('an edit sent together with the creation of its document and folder waits for it', async ({ folder, call }) => {
  fs.symlinkSync(folder, join(folder, 'alias'), 'junction');

  const [, edited] = await Promise.all([
    call('brings_create_document', { path: 'alias/new/design.json' }),
    call('brings_create_frame', { path: 'new/design.json', expectedRevision: 0, ...origin }),
  ]);

  expect(edited.revision.after).toBe(1);
  expect((await call('brings_undo', { path: 'alias/new/design.json', expectedRevision: 1 })).ok).toBe(true);
});

test('a change that keeps the size, times and revision of a file seen before is still noticed', async ({
  folder,
  connection,
}) => {
  const path = writeDesign(folder, rectangles(300));
  const { edit } = editor(connection, path);
  await edit('create_frame', origin);
  const { atime, mtime } = fs.statSync(path);
  fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replace('"Frame"', '"Other"'));
  fs.utimesSync(path, atime, mtime);

  await edit('create_ellipse', origin);

  expect(fs.readFileSync(path, 'utf8')).toContain('"Other"');
});

test.for(['in place', 'by renaming'])(
  'a save made %s by another program during an edit is kept',
  async (how, { folder, home }) => {
    const path = writeDesign(folder, rectangles(2));
    const theirs = fs.readFileSync(path, 'utf8').replace('"Test"', '"Mine"');

    const envelope = await editWhile(path, home, () => {
      fs.writeFileSync(how === 'in place' ? path : `${path}.new`, theirs);
      if (how !== 'in place') fs.renameSync(`${path}.new`, path);
    });

    expect(envelope).toMatchObject({ ok: false, error: { code: 'document.changed', path: '/file' } });
    expect(fs.readFileSync(path, 'utf8')).toBe(theirs);
    expect(sidecars(folder)).toEqual([]);
  },
);

test("the lock holds the original's one line, for its owner alone", async ({ folder, home }) => {
  const path = writeDesign(folder, rectangles(1));
  let [text, mode] = ['', 0];

  await editWhile(path, home, () => {
    [text, mode] = [fs.readFileSync(`${path}.brings.lock`, 'utf8'), fs.statSync(`${path}.brings.lock`).mode];
  });

  const { token, startedAt } = JSON.parse(text);
  expect(text).toBe(
    `${JSON.stringify({ version: 1, token, pid: process.pid, hostname: hostname(), startedAt: new Date(startedAt) })}\n`,
  );
  if (process.platform !== 'win32') expect(mode & 0o777).toBe(0o600);
});

test('a drive without hard links is locked all the same', async ({ folder, home }) => {
  const path = writeDesign(folder, rectangles(1));
  let during: string[] = [];
  vi.mocked(fs.linkSync).mockImplementationOnce(() => {
    throw Object.assign(new Error('operation not permitted'), { code: 'EPERM' });
  });

  const envelope = await editWhile(path, home, () => {
    during = sidecars(folder);
  });

  expect(envelope).toMatchObject({ ok: true, warnings: [] });
  expect([during, sidecars(folder)]).toEqual([['design.json.brings.lock'], []]);
});

test('a lock that was replaced stays: a save warns, and a dry run fails', async ({ folder, home }) => {
  const path = writeDesign(folder, rectangles(2));
  const replaceLock = () => fs.writeFileSync(`${path}.brings.lock`, 'theirs');
  const failure = { code: 'document.lock-release-failed', path: '/file' };

  expect(await editWhile(path, home, replaceLock, true)).toMatchObject({ ok: false, error: failure, warnings: [] });
  fs.rmSync(`${path}.brings.lock`);
  expect(await editWhile(path, home, replaceLock)).toMatchObject({ ok: true, warnings: [failure] });
  expect(fs.readFileSync(`${path}.brings.lock`, 'utf8')).toBe('theirs');
});

test('an edit is saved and acknowledged even if the data folder is unusable', async ({ folder }) => {
  const path = writeDesign(folder, rectangles(2));

  expect(await editWhile(path, join(path, 'not-a-folder'), () => {})).toMatchObject({ ok: true });
  expect(JSON.parse(fs.readFileSync(path, 'utf8')).revision).toBe(1);
});

test('parsed documents are dropped, oldest first, to stay within their memory', async ({ folder }) => {
  const [a, b, c] = ['a', 'b', 'c'].map((name) => writeDesign(folder, rectangles(10), name)) as [
    string,
    string,
    string,
  ];
  const snapshots = new Snapshots(2.5 * fs.statSync(a).size);
  const load = (path: string) => {
    const file = DocumentFile.open(path);
    const snapshot = snapshots.load(path, file);
    file.close();
    return snapshot;
  };
  const [firstA, firstB] = [load(a), load(b)];

  expect(load(a)).toBe(firstA);
  load(c);
  expect(load(a)).toBe(firstA);
  expect(load(b)).not.toBe(firstB);
});
