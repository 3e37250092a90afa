import { expect } from 'vitest';
import { test } from '../support/brain.ts';

const remember = async (call, content, more = {}) => (await call('brain_remember', { content, ...more })).id;
const recalled = async (call, more = {}) =>
  (await call('brain_recall', { query: 'stand-up', ...more })).results.map(({ content }) => content);

async function chain(call) {
  const nine = await remember(call, 'Stand-up at 9');
  const ten = await remember(call, 'Stand-up at 10', { supersedes: nine });
  return { nine, ten, eleven: await remember(call, 'Stand-up at 11', { supersedes: ten }) };
}

test('a corrected value comes back only as labelled history', async ({ call }) => {
  await chain(call);
  expect(await recalled(call)).toEqual(['Stand-up at 11']);
  const { results } = await call('brain_recall', { query: 'stand-up', include_superseded: true });
  expect(
    results
      .filter(({ superseded }) => superseded)
      .map(({ content }) => content)
      .sort(),
  ).toEqual(['Stand-up at 10', 'Stand-up at 9']);
});

test('forgetting a middle correction keeps the chain, and forgetting the last can undo it', async ({ call }) => {
  const { ten, eleven } = await chain(call);
  await call('brain_forget', { id: ten });
  expect(await recalled(call)).toEqual(['Stand-up at 11']);
  await call('brain_forget', { id: eleven, earlier: 'restore' });
  expect(await recalled(call)).toEqual(['Stand-up at 9']);
});

test('an old value can become current again, but no cycle can hide them all', async ({ call, fail }) => {
  const { nine, eleven } = await chain(call);
  expect((await fail('brain_link', { from_id: nine, to_id: eleven, relation: 'supersedes' })).code).toBe('link.cycle');
  expect(await call('brain_remember', { content: 'Stand-up at 9' })).toEqual({
    id: nine,
    created: false,
    superseded: true,
  });
  await remember(call, 'Stand-up at 9', { supersedes: eleven });
  expect(await recalled(call)).toEqual(['Stand-up at 9']);
});

test('contradicting notes are both kept', async ({ call }) => {
  await remember(call, 'Omar likes remote work');
  await remember(call, 'Omar dislikes remote work');
  expect((await call('brain_recall', { query: 'Omar remote work' })).results).toHaveLength(2);
});

test('a walk follows links both ways, to a depth, through a cycle', async ({ call, fail }) => {
  const [a, b, c, d] = [
    await remember(call, 'a'),
    await remember(call, 'b'),
    await remember(call, 'c'),
    await remember(call, 'd', { domain: 'other' }),
  ];
  for (const [from_id, to_id, relation] of [
    [a, b, 'related'],
    [b, c, 'related'],
    [c, a, 'extends'],
    [c, d, 'contradicts'],
  ]) {
    await call('brain_link', { from_id, to_id, relation });
  }
  const walk = (more) => call('brain_traverse', { id: a, ...more });
  expect((await walk({ depth: 1 })).memories.map(({ content, depth }) => content + depth)).toEqual(['a0', 'b1', 'c1']);
  expect(await walk({ depth: 9 })).toMatchObject({ total: 4, links: { length: 4 } });
  expect((await walk({ relation: 'extends' })).links).toMatchObject([{ from_id: c, to_id: a, relation: 'extends' }]);
  expect((await call('brain_link', { from_id: a, to_id: b, relation: 'related' })).created).toBe(false);
  expect((await fail('brain_link', { from_id: a, to_id: a, relation: 'related' })).code).toBe('link.self');
});

test('waking up gives identity, then what is critical, and nothing superseded', async ({ call }) => {
  const old = await remember(call, 'Freeze on Fridays', { tier: 1 });
  await remember(call, 'Freeze on Thursdays', { tier: 1, supersedes: old });
  await call('brain_pin', { id: await remember(call, 'We make pots'), tier: 0 });
  await remember(call, 'Lunch was late');
  expect(await call('brain_wake_up')).toMatchObject({
    memories: [{ content: 'We make pots' }, { content: 'Freeze on Thursdays' }],
    omitted: 2,
  });
});

test('old text that corrects an unrelated memory is current again, but a late retry is not', async ({ call }) => {
  const say = (content, supersedes?) => call('brain_remember', { content, supersedes });
  const current = async () => (await call('brain_recall', { query: 'lunch' })).results.map(({ id }) => id).sort();
  const nine = await say('Lunch at 9');
  const ten = await say('Lunch at 10', nine.id);
  const eleven = await say('Lunch at 11', ten.id);
  expect(await say('Lunch at 10', nine.id)).toEqual({ id: ten.id, created: false, superseded: true });
  expect(await say('Lunch at 9', (await say('Lunch is off')).id)).toEqual({ id: nine.id, created: false });
  expect(await current()).toEqual([nine.id, eleven.id].sort());
});

test('paging through a dense web gives every link once', async ({ call }) => {
  const ids: string[] = [];
  for (let n = 0; n < 26; n++) {
    const { id } = await call('brain_remember', { content: `Knot ${n}` });
    await Promise.all(ids.map((to_id) => call('brain_link', { from_id: id, to_id, relation: 'related' })));
    ids.push(id);
  }
  const links: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await call('brain_traverse', { id: ids[0], cursor });
    links.push(...page.links.map(({ from_id, to_id }) => from_id + to_id));
    cursor = page.next_cursor;
  } while (cursor);
  expect([links.length, new Set(links).size]).toEqual([325, 325]);
});
