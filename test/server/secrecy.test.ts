import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { brainTools } from '../../src-main/brain/tools.ts';
import { startRelay } from '../remote/relay.ts';
import { test } from '../support/fixtures.ts';
import { onBothDatabases, serve } from './support.ts';

const CALLS = 700;
const PEOPLE = [
  { name: 'chair', company: 'acme', scope: 'write', sees: ['board', 'hr'] },
  { name: 'hanna', company: 'acme', scope: 'read', sees: ['hr'] },
  { name: 'wim', company: 'acme', scope: 'write', sees: [] },
  { name: 'root', company: 'acme', scope: 'admin', sees: [] },
  { name: 'chair', company: 'globex', scope: 'admin', sees: [] },
] as const;
const DOMAINS = ['default', 'board', 'hr'];
const TOPICS = ['merger', 'salary', 'offsite'];

/** What a step knows. `secret` is a new word each time, and the ids and paths may be anyone's. */
type Draw = {
  secret: string;
  topic: string;
  one: string;
  any: string;
  id(): string;
  path(): string;
  flag: boolean;
  own: boolean;
  n: number;
};

const due = () => new Date().toISOString().slice(0, 10);

const INPUTS: Record<string, (draw: Draw) => object> = {
  brain_remember: ({ secret, topic, one, own, n, id }) => ({
    ...{
      content: `The ${topic} plan is settled: ${secret}.`,
      domain: one,
      private: own,
      tier: n % 4,
      author: secret,
      tags: [topic],
    },
    ...{ due: n % 3 ? undefined : due(), supersedes: n % 5 ? undefined : id() },
    triples: [{ subject: topic, predicate: 'code', object: secret, replaces: n % 2 === 0 }],
  }),
  brain_doc_write: ({ secret, topic, one, own }) => ({
    path: `${topic}.${secret}`,
    content: `The ${topic} plan: ${secret}`,
    domain: one,
    private: own,
  }),
  brain_kg_add: ({ secret, topic, one }) => ({
    subject: `${topic} ${secret}`,
    predicate: 'about',
    object: topic,
    domain: one,
  }),
  brain_ruling_record: ({ secret, topic, one }) => ({
    task: `Announce the ${topic} ${secret}`,
    reasoning: secret,
    ruling: 'veto',
    conditions: [{ text: secret }],
    domain: one,
  }),
  brain_recall: ({ topic, any, flag }) => ({ query: `${topic} plan`, domain: any, include_superseded: flag }),
  brain_ask: ({ topic, any, n }) => ({
    question: [`What is the ${topic} plan?`, 'What is due?', 'What changed this week?'][n % 3],
    domain: any,
  }),
  brain_doc_search: ({ topic, any }) => ({ query: `${topic} plan`, domain: any }),
  brain_wake_up: ({ any }) => ({ domain: any }),
  brain_list: ({ any, id, n }) =>
    [{ domain: any }, { id: id() }, { fact_id: id() }, { domain: any, due_before: '2999-01-01' }][n % 4]!,
  brain_traverse: ({ id }) => ({ id: id(), depth: 5 }),
  brain_link: ({ id, n }) => ({
    from_id: id(),
    to_id: id(),
    relation: ['related', 'contradicts', 'supersedes'][n % 3],
  }),
  brain_pin: ({ id }) => ({ id: id(), tier: 1 }),
  brain_tick: ({ id, flag }) => ({ id: id(), done: flag }),
  brain_forget: ({ id, n }) => ({ id: id(), earlier: [undefined, 'erase', 'restore'][n % 3] }),
  brain_kg_query: ({ topic, any, flag }) => ({ entity: flag ? topic : `${topic} x`, domain: any }),
  brain_kg_timeline: ({ topic, any }) => ({ entity: topic, domain: any }),
  brain_kg_invalidate: ({ topic, one, id, flag }) =>
    flag ? { id: id() } : { subject: topic, predicate: 'code', object: 'x', domain: one },
  brain_doc_read: ({ path, one }) => ({ path: path(), domain: one }),
  brain_doc_list: ({ any }) => ({ domain: any }),
  brain_doc_links: ({ path, one }) => ({ path: path(), domain: one }),
  brain_doc_link: ({ path, one }) => ({ from: path(), to: path(), type: 'see', domain: one }),
  brain_doc_move: ({ topic, one }) => ({ from: topic, to: `old.${topic}`, domain: one }),
  brain_doc_delete: ({ topic, one, flag }) => ({ path: topic, recursive: flag || undefined, domain: one }),
  brain_review_list: ({ any }) => ({ domain: any }),
  brain_review_settle: ({ id }) => ({ older_id: id(), newer_id: id(), keep: 'newer' }),
  brain_ruling_find: ({ topic }) => ({ task: `Announce the ${topic}` }),
  brain_ruling_list: () => ({}),
  brain_ruling_mark: ({ id }) => ({ id: id(), condition: 0, met: true }),
  brain_entity_list: ({ any }) => ({ domain: any }),
  brain_entity_mentions: ({ topic, any }) => ({ entity: topic, domain: any }),
  brain_client_work: () => ({ client: 'test-client', until: '2999' }),
  brain_client_clear: () => ({ client: 'test-client', since: new Date(Date.now() - 200).toISOString(), until: '2999' }),
  brain_health: ({ any }) => ({ domain: any }),
  brain_stats: () => ({}),
};

const STORING = ['brain_remember', 'brain_doc_write', 'brain_kg_add', 'brain_ruling_record'];
const SECRETS = /zq[a-z]{6}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;

const step = fc.record({
  who: fc.nat(PEOPLE.length - 1),
  tool: fc.constantFrom(
    ...Object.keys(INPUTS),
    ...STORING,
    ...STORING,
    ...Array(8).fill('brain_remember'),
    'brain_link',
    'brain_link',
  ),
  topic: fc.constantFrom(...TOPICS),
  one: fc.constantFrom(...DOMAINS),
  any: fc.constantFrom(...DOMAINS, '*', '*', '*'),
  flag: fc.boolean(),
  own: fc.constantFrom(false, false, false, true),
  n: fc.nat(59),
  picks: fc.array(fc.nat(9_999), { minLength: 2, maxLength: 2 }),
});

test('the random calls below cover every tool of the brain', () => {
  const names = brainTools.map(({ name }) => name).filter((name) => !name.startsWith('brain_source_'));
  expect(Object.keys(INPUTS).sort()).toEqual(names.sort());
});

onBothDatabases('random calls by members with different rights', (database) => {
  test('never show the text or id of what is private, restricted or another company’s', { timeout: 240_000 }, async ({
    folder,
    connect,
  }) => {
    const server = await serve(join(folder, 'server'), { ...(await database()), FRAME_RATE_LIMIT: '100000' });
    const members = [];
    for (const [at, person] of PEOPLE.entries()) {
      const relay = await startRelay(server.url);
      const BRAIN_API_KEY = await server.key(person.company, person.scope, person.name);
      members.push({
        ...person,
        relay,
        ...(await connect({ FRAME_HOME: join(folder, `member${at}`), BRAIN_URL: relay.url, BRAIN_API_KEY })),
      });
    }
    await server.store.domains.restrict('acme', 'board', ['key:chair']);
    await server.store.domains.restrict('acme', 'hr', ['key:chair', 'key:hanna']);

    type Owner = { who: number; domain: string; isPrivate: boolean };
    const owners = new Map<string, Owner>();
    const maySee = (reader: number, { who, domain, isPrivate }: Owner) => {
      const { company, sees } = PEOPLE[reader]!;
      if (isPrivate) return reader === who;
      return (
        company === PEOPLE[who]!.company &&
        (company !== 'acme' || domain === 'default' || sees.includes(domain as never))
      );
    };
    const [ids, paths] = [['01900000-0000-7000-8000-000000000000'], ['none']];
    const seen = { restricted: 0, private: 0 };
    // A path in a domain where it is not a private doc's may be the team's, so it is sent.
    const typed = new Set<string>();

    for (const [at, { who, tool, picks, ...draw }] of fc
      .sample(step, { seed: 20, numRuns: CALLS, unbiased: true })
      .entries()) {
      const secret = `zq${[...String(at).padStart(6, '0')].map((digit) => 'bcdfghjklm'[+digit]).join('')}`;
      const pick = (list: string[]) => () => list.at(-1 - (picks.pop()! % Math.min(list.length, 25)))!;
      const input: any = INPUTS[tool]!({ ...draw, secret, id: pick(ids), path: pick(paths) });
      const result: any = await members[who]!.client.callTool({
        name: tool,
        arguments: JSON.parse(JSON.stringify(input)),
      });
      const { structuredContent: reply, isError } = result;
      const given: string[] = JSON.stringify(input).match(SECRETS) ?? [];
      expect(reply?.error?.code ?? '', result.content[0].text).not.toMatch(/^(app|arguments|bridge)\./);

      if (STORING.includes(tool) && !isError) {
        const owner = { who, domain: draw.one, isPrivate: input.private === true };
        expect(maySee(who, owner)).toBe(true);
        for (const name of [secret, reply.id]) if (name) owners.set(name, owner);
        if (reply.id) ids.push(reply.id);
        if (reply.path) paths.push(reply.path);
      }
      if (tool.startsWith('brain_doc_')) for (const name of given) if (name !== secret) typed.add(name);
      for (const name of JSON.stringify(result).match(SECRETS) ?? []) {
        const owner = owners.get(name);
        if (!owner || (given.includes(name) && (isError || tool === 'brain_forget'))) continue;
        expect(maySee(who, owner), `call ${at}: ${tool} ${JSON.stringify(input)} gave ${result.content[0].text}`).toBe(
          true,
        );
        if (owner.isPrivate) seen.private++;
        else if (owner.domain !== 'default') seen.restricted++;
      }
    }

    for (const [who, { relay }] of members.entries()) {
      const sent = [...new Set(relay.sent().match(SECRETS))].filter((name) => !typed.has(name));
      expect(sent.filter((name) => owners.get(name)?.isPrivate && owners.get(name)?.who === who)).toEqual([]);
    }
    expect(Math.min(seen.private, seen.restricted)).toBeGreaterThan(100);
  });
});
