// fixtures/vectors.jsonl holds scenarios recorded from Brings MCP 0.2.1 on Brings Core 0.15.0.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { connectStdio } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { saved, sidecars } from './support.ts';

const scenarios = fs
  .readFileSync(join(import.meta.dirname, 'fixtures', 'vectors.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line, (_, value) => (value?.$repeat ? value.$repeat[0].repeat(value.$repeat[1]) : value)))
  // A quirk is a defect of the original that we mend.
  .filter((scenario) => !scenario.quirk);

/** Each arranges the folder and gives the path to call with. */
const SETUPS: Record<string, (file: string) => string> = {
  'missing-file': (file) => `${file}.absent`,
  'missing-folder': (file) => join(`${file}.absent`, 'design.json'),
  'file-as-folder': (file) => join(file, 'design.json'),
  directory: (file) => fs.mkdtempSync(file),
  symlink(file) {
    fs.symlinkSync(file, `${file}.link`);
    return `${file}.link`;
  },
  hardlink(file) {
    fs.linkSync(file, `${file}.link`);
    return file;
  },
  locked(file) {
    fs.writeFileSync(`${file}.brings.lock`, 'held');
    return file;
  },
};

function expectReply(result: any, recorded: any, path: string, name: string) {
  const { text } = result.content[0];
  expect(result.isError === true, name).toBe(
    Boolean(recorded.invalidParams || recorded.inspectError || recorded.ok === false),
  );
  if (recorded.invalidParams) {
    expect(text, name).toContain('-32602');
    expect(result.structuredContent, name).toBeUndefined();
  } else if (recorded.inspectError) {
    expect(text.split(' ').slice(0, 3), name).toEqual([recorded.inspectError.code, 'at', recorded.inspectError.path]);
  } else {
    expect(result.structuredContent, name).toMatchObject('ok' in recorded ? { ...recorded, file: path } : recorded);
    expect(JSON.parse(text), name).toEqual(result.structuredContent);
  }
  const error = result.structuredContent?.error;
  if (error) expect(`${error.message}|${error.fix}`, name).toMatch(/^\S.+\.\|\S.+\.$/s);
}

test.for(['brings-mcp', 'frame-mcp'])(
  '%s answers and saves as the original did, to the byte',
  { timeout: 240_000 },
  async (command, { folder, home }) => {
    const { client } = await connectStdio({ command, env: { FRAME_HOME: home } });
    // From here on the client holds every reply to its tool's output schema.
    await client.listTools();
    expect(scenarios).toHaveLength(248);
    for (const { name, document, rawText, setup, steps, unchanged, finalDocument } of scenarios) {
      const place = fs.mkdtempSync(join(folder, 'case-'));
      const file = join(place, 'design.json');
      const original = rawText ?? JSON.stringify(document);
      fs.writeFileSync(file, original);
      const path = setup ? SETUPS[setup]!(file) : file;
      const before = sidecars(place);
      for (const step of steps) {
        const text = fs.readFileSync(file, 'utf8');
        expectReply(
          await client.callTool({ name: step.tool, arguments: { path, ...step.arguments } }),
          step.expect,
          path,
          name,
        );
        expect(fs.readFileSync(file, 'utf8') !== text, name).toBe(step.expect.ok === true && !step.expect.dryRun);
        expect(sidecars(place), name).toEqual(before);
      }
      expect(fs.readFileSync(file, 'utf8'), name).toBe(unchanged ? original : saved(finalDocument));
    }
  },
);

test('brings-mcp lists output schemas, and frame-mcp leaves those out', async ({ home, client }) => {
  const brings = (await connectStdio({ command: 'brings-mcp', env: { FRAME_HOME: home } })).client;
  const { tools } = await brings.listTools();
  const inFrame = (await client.listTools()).tools.filter(({ name }) => name.startsWith('brings_'));

  expect(brings.getServerVersion()?.name).toBe('brings-mcp');
  expect(brings.getServerCapabilities()).toEqual({ tools: {} });
  expect(tools.filter((tool) => tool.outputSchema)).toHaveLength(17);
  expect(inFrame).toEqual(tools.map(({ outputSchema: _, ...tool }) => tool));
  expect(JSON.stringify(inFrame).length).toBeLessThan(15_600);
});
