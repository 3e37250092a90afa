import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { exportBrain } from '../../src-main/brain/transfer/export.ts';
import { importPath } from '../../src-main/brain/transfer/import.ts';
import { test } from '../support/brain.ts';
import { runCommand } from '../support/commands.ts';
import { fillWithEveryKind } from '../support/every-kind.ts';
import { test as localTest } from '../support/fixtures.ts';
import { importRows, importText, jsonLines, localBrain } from '../support/import.ts';

const listed = async (call, input = {}) => (await call('brain_list', input)).memories.reverse();

localTest('the commands count a single memory in the singular', async ({ folder, home }) => {
  writeFileSync(join(folder, 'one.jsonl'), jsonLines([{ content: 'a' }]));
  const said = async (...args: string[]) => (await runCommand(args, { env: { FRAME_HOME: home }, cwd: folder })).stdout;
  expect(await said('import', 'one.jsonl')).toContain('Imported 1 memory, 0 links');
  expect(await said('export', 'out.jsonl')).toContain('Exported 1 memory, 0 links');
  expect(await said('doctor')).toContain('Brain: 1 memory in');
});

localTest('a cut-off line is reported and the rest go in, once', async ({ folder, home, call }) => {
  writeFileSync(
    join(folder, 'notes.jsonl'),
    `${jsonLines([{ content: 'a' }, { content: 'b', tags: ['x'] }, { content: 'c' }])}{"content":"d`,
  );
  const run = () =>
    runCommand(['import', 'notes.jsonl', '--domain', 'Work'], { env: { FRAME_HOME: home }, cwd: folder });
  const first = await run();
  expect(first.stdout).toMatch(/^line 4: .*\nImported 3 memories/);
  expect(first.code).toBe(1);
  expect((await run()).stdout).toMatch(/Imported 0 memories.*3 already there/);
  expect(await listed(call, { domain: 'work' })).toHaveLength(3);
});

test('each bad row is named by its line and leaves nothing behind', async ({ host, call }) => {
  const { added, problems } = await importRows(host, [
    { content: 'good' },
    { content: 'tier', tier: 9 },
    { content: `ghp_${'Ab3x'.repeat(9)}` },
    { content: 'dangling', supersedes: 'nothing' },
    { body: 'misnamed' },
    { content: 'also good', occurred_at: 'March 5, 2024' },
  ]);
  expect(problems.map(({ line }) => line)).toEqual([2, 3, 4, 5]);
  expect(added.memories).toBe(2);
  expect(await listed(call)).toMatchObject([{ content: 'good' }, { occurred_at: '2024-03-05T00:00:00.000Z' }]);
});

const CSV = 'content,tags,tier,occurred_at\n"Rent is due, always","a, b",1,2025-03-14\n"Two\nlines",,,\n';
const csvVariants = {
  clean: CSV,
  'a BOM and capitals': `\ufeff${CSV.replace('content,tags,tier,occurred_at', 'Content,TAGS,Tier,Occurred At')}`,
  'a title and empty rows': `Our notes, "2025\n\n${CSV},,,\n\n`,
  'semicolons and CRLF':
    'content;tags;tier;occurred_at\r\nRent is due, always;{a,b};1;14.03.2025\r\n"Two\nlines";;;\r\n',
};
for (const [name, text] of Object.entries(csvVariants)) {
  test(`a CSV file is read the same: ${name}`, async ({ host, call }) => {
    expect((await importText(host, 'notes.csv', text)).problems).toEqual([]);
    expect(await listed(call)).toMatchObject([
      { content: 'Rent is due, always', tags: ['a', 'b'], tier: 1, occurred_at: '2025-03-14T00:00:00.000Z' },
      { content: 'Two\nlines', tags: [] },
    ]);
  });
}

test('a broken CSV file says where, and one in another encoding says so', async ({ host }) => {
  const { added, problems } = await importText(
    host,
    'a.csv',
    'content,tier\n"two\nlines",1\nstray, comma,1\nfine,2\n"never closed,1\nmore,2\n',
  );
  expect([added.memories, problems.map(({ line }) => line)]).toEqual([2, [4, 6]]);
  await expect(importText(host, 'b.csv', Buffer.from('content\ncafé au lait\n', 'latin1'))).rejects.toThrow(
    'not UTF-8',
  );
  await expect(importText(host, 'c.csv', 'body,who\nx,y\n')).rejects.toThrow('no column named "content"');
});

test("another brain's table comes in with its columns named", async ({ host, call }) => {
  const id = crypto.randomUUID();
  const rows = [
    { id, body: 'From the old brain', wing: 'ops', created_at: '2024-05-01 10:00:00.123456+00', embedding: '[0.1]' },
  ];
  const report = await importText(host, 'dump.json', JSON.stringify(rows, null, 2), {
    content: 'body',
    domain: 'wing',
  });
  expect(report.ignored_columns).toEqual(['embedding']);
  expect(await listed(call, { domain: 'ops' })).toMatchObject([
    { id, content: 'From the old brain', created_at: '2024-05-01T10:00:00.123Z' },
  ]);
  expect((await importRows(host, [{ id, content: 'Other text' }])).problems[0].message).toContain('already has the id');
});

test("server-memory's file becomes memories and facts", async ({ host, call }) => {
  const text = jsonLines([
    { type: 'entity', name: 'Ines', entityType: 'person', observations: ['Prefers tea'] },
    { type: 'relation', from: 'Ines', to: 'Atlas', relationType: 'owns' },
  ]);
  expect((await importText(host, 'memory.json', text)).added).toMatchObject({ memories: 1, facts: 2 });
  expect(await listed(call)).toMatchObject([{ content: 'Ines: Prefers tea', tags: ['person'] }]);
  await call('brain_kg_invalidate', { subject: 'Ines', predicate: 'owns', object: 'Atlas' });
  expect((await importText(host, 'memory.json', text)).existing).toBe(3);
});

test("a column's other rows settle the order of its dates, or the user does", async ({ host, call, folder }) => {
  const dates = async (domain) =>
    (await call('brain_list', { domain })).memories.map((one) => one.occurred_at.slice(0, 10)).sort();
  const run = async (domain, cells, dateOrder?) => {
    const path = join(folder, 'dates.csv');
    writeFileSync(path, `content,occurred_at\n${cells.map((cell, at) => `Note ${at},${cell}`).join('\n')}`);
    return importPath(await localBrain(host), { path, domain, client: 'import', dateOrder });
  };
  await run('us', ['4/2/2025 9:30', '3/14/2025']);
  await run('uk', ['4/2/2025', '14.3.2025']);
  await run('told', ['4/2/2025'], 'dmy');
  expect([await dates('us'), await dates('uk'), await dates('told')]).toEqual([
    ['2025-03-14', '2025-04-02'],
    ['2025-02-04', '2025-03-14'],
    ['2025-02-04'],
  ]);
  expect((await run('open', ['4/2/2025'])).problems).toMatchObject([
    { line: 2, message: expect.stringContaining('--date-order') },
  ]);
  expect((await run('mixed', ['4/2/2025', '3/14/2025', '14/3/2025'])).problems[0].message).toContain('both orders');
});

test('JSON Lines may end in CR, LF or both', async ({ host }) => {
  const text = '{"content":"one"}\r{"content":"two"}\r\n{"content":"three"}\nbroken\r```';
  expect(await importText(host, 'rows.jsonl', text)).toMatchObject({ added: { memories: 3 }, problems: [{ line: 4 }] });
});

test('an export carries everything to another brain', async ({ host, call, connect, folder }) => {
  await fillWithEveryKind(call);
  const exported = async (from, name) =>
    readFileSync((await exportBrain(await localBrain(from), join(folder, name))).path, 'utf8');
  const original = await exported(host, 'a.jsonl');
  const other = await connect({ FRAME_HOME: join(folder, 'other') });
  expect((await importText(other.host, 'in.jsonl', original)).problems).toEqual([]);
  expect(await exported(other.host, 'b.jsonl')).toBe(original);
  expect(await other.call('brain_list', { domain: '*' })).toEqual(await call('brain_list', { domain: '*' }));
  expect(await importText(other.host, 'in.jsonl', original)).toMatchObject({
    added: { memories: 0, links: 0, facts: 0, docs: 0 },
    failed: 0,
  });
});

test('an import never writes over a different doc, nor an export over another file', async ({
  host,
  call,
  connect,
  folder,
}) => {
  for (const content of ['theirs 1', 'theirs 2']) await call('brain_doc_write', { path: 'plan', content });
  const brain = await localBrain(host);
  const { path } = await exportBrain(brain, join(folder, 'a.jsonl'));
  const other = await connect({ FRAME_HOME: join(folder, 'other') });
  await other.call('brain_doc_write', { path: 'plan', content: 'ours' });
  expect((await importText(other.host, 'in.jsonl', readFileSync(path))).failed).toBe(2);
  expect((await other.call('brain_doc_read', { path: 'plan' })).content).toBe('ours');

  await expect(exportBrain(brain, path)).rejects.toMatchObject({ code: 'file.exists' });
});

test("a database's word for an empty cell is an empty cell", async ({ call, host }) => {
  await importText(host, 'dump.csv', 'content,author,occurred_at\nNULL,NULL,\\N\n');
  const [memory] = await listed(call);
  expect([memory.content, memory.author, memory.occurred_at]).toEqual(['NULL', undefined, undefined]);
});

test("a spreadsheet's total is reported, and a chat's fence is no memory", async ({ call, host }) => {
  const text = '```csv\ncontent,hours\nTotal recall is the goal,2\nRent is due,1.5\nTotal,3.5\n```\n';
  const { problems } = await importText(host, 'sheet.csv', text);
  expect(problems).toMatchObject([{ line: 5, message: expect.stringContaining('total') }]);
  expect(await listed(call)).toMatchObject([{ content: 'Total recall is the goal' }, { content: 'Rent is due' }]);
});

test('a note of figures comes in, though its tag is "total"', async ({ call, host }) => {
  const { problems } = await importText(host, 'sheet.csv', 'tags,content,tier\ntotal,42%,1\nTotal,,1\n');
  expect(problems).toMatchObject([{ line: 3, message: expect.stringContaining('total') }]);
  expect(await listed(call)).toMatchObject([{ content: '42%', tags: ['total'] }]);
});

test.for([
  ['content,tier\nRent,N/A\n', '"N/A" is not a number'],
  ['Content,content\nRent,Deploys\n', 'Two columns hold "content"'],
])('a row that cannot be read names the cause: %j', async ([text, cause], { host }) => {
  expect((await importText(host, 'sheet.csv', text)).problems).toMatchObject([
    { message: expect.stringContaining(cause) },
  ]);
});

test('an edited export cannot put a fact in the domain *', async ({ host }) => {
  const fact = {
    record: 'fact',
    id: 'a',
    domain: '*',
    subject: 's',
    predicate: 'p',
    object: 'o',
    created_at: '2025',
    client: 'c',
  };
  const { problems } = await importRows(host, [{ format: 'frame-brain', version: 1 }, fact]);
  expect(problems).toMatchObject([{ message: expect.stringContaining('only for searches') }]);
});

test('importing an export again after a move makes no twin', async ({ call, host, folder }) => {
  await call('brain_doc_write', { path: 'Rota', content: 'Ines is on call' });
  const brain = await localBrain(host);
  const { path } = await exportBrain(brain, join(folder, 'all.jsonl'));
  await call('brain_doc_move', { from: 'rota', to: 'eng.rota' });
  const nothingNew = { added: { docs: 0 }, existing: 1, failed: 0 };
  expect(await importPath(brain, { path, domain: 'default', client: 'import' })).toMatchObject(nothingNew);
  expect((await call('brain_doc_list')).docs).toMatchObject([{ path: 'eng.rota' }]);
});

test('a Word file is refused as a format, not as a table', async ({ host }) => {
  await expect(importText(host, 'Plan.DOCX', 'PK\x03\x04')).rejects.toMatchObject({ code: 'import.unsupported' });
});

localTest('an export replaces a file only when asked, and never the brain', async ({ call, folder, home }) => {
  await call('brain_remember', { content: 'a' });
  const run = (...args: string[]) => runCommand(['export', ...args], { env: { FRAME_HOME: home }, cwd: folder });
  const earlier = '{"format":"frame-brain","version":1}\n';
  writeFileSync(join(folder, 'out.jsonl'), earlier);
  expect((await run('out.jsonl')).stderr).toContain('--overwrite');
  expect(readFileSync(join(folder, 'out.jsonl'), 'utf8')).toBe(earlier);
  expect((await run('out.jsonl', '--overwrite')).stdout).toContain('Exported 1 memory');
  expect((await run(join(home, 'brain.db'), '--overwrite')).stderr).toContain('own databases');
});

test('an import counts what the export counted, each doc once', async ({ host, call, connect, folder }) => {
  await fillWithEveryKind(call);
  const { path, ...counts } = await exportBrain(await localBrain(host), join(folder, 'a.jsonl'));
  const other = await connect({ FRAME_HOME: join(folder, 'other') });
  await other.call('brain_doc_write', { path: 'eng.oncall', content: 'First rota' });
  expect(await importText(other.host, 'in.jsonl', readFileSync(path))).toMatchObject({ added: counts, existing: 0 });
  const all = Object.values(counts).reduce((sum, count) => sum + count);
  expect((await importText(other.host, 'in.jsonl', readFileSync(path))).existing).toBe(all);
  const triples = [{ subject: 's', predicate: 'p', object: 'o' }];
  expect((await importRows(host, [{ content: 'A row', triples }])).added).toMatchObject({ memories: 1, facts: 1 });
});
