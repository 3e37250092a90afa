import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { fieldsOf } from './calls.ts';

// Recorded from the built 0.2.0: its tool list, and calls of every tool with the `fieldsOf` each result.
const recorded = gunzipSync(readFileSync(join(import.meta.dirname, 'calls-0.2.0.json.gz'))).toString();

test('every tool and argument of 0.2.0 is still there, and no more is required', async ({ client }) => {
  const { tools } = await client.listTools();
  for (const { name, takes, needs } of JSON.parse(recorded).tools) {
    const { properties = {}, required = [] } = tools.find((tool) => tool.name === name).inputSchema;
    expect(Object.keys(properties), name).toEqual(expect.arrayContaining(takes));
    expect(needs, name).toEqual(expect.arrayContaining(required));
  }
});

test('the calls of 0.2.0 still work, and their results have every field that they had', async ({ call, folder }) => {
  const ids = new Map<string, string>();
  const lost: string[] = [];
  for (const { tool, input, id, fields } of JSON.parse(recorded).calls) {
    const here = (_: string, value: unknown) =>
      typeof value === 'string' ? (ids.get(value) ?? value.replace('$FOLDER', folder)) : value;
    const result = await call(tool, JSON.parse(JSON.stringify(input), here));
    if (id) ids.set(id, result.id);
    lost.push(...fields.filter((field) => !fieldsOf(result).includes(field)).map((field) => `${tool}: ${field}`));
  }
  expect(lost).toEqual([]);
});
