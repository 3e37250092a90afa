// Both clients call home, so they run only in a network with nothing but loopback, with a scratch HOME and no other variables.

import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PNG } from 'pngjs';
import { expect } from 'vitest';
import { GROUP_NAMES } from '../../src-main/base/settings.ts';
import { listingOf } from '../../src-main/mcp/catalog.ts';
import { writeFile } from '../panel/support.ts';
import { runCommand } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { canIsolate, isolatedNetwork } from '../support/isolation.ts';
import { describeWith, partsFolder } from '../support/parts.ts';
import { subfolder } from './support.ts';

const [codex, gemini] = ['codex', 'gemini'].map((name) => join(partsFolder, 'clients', 'node_modules', '.bin', name));
const MODEL_PORT = '8080';
const MODEL = `http://127.0.0.1:${MODEL_PORT}`;

/** A user who has the client's `settings` and has run `connect`, and a model that will make `calls`. */
async function connectedUser(folder: string, client: string, [file, settings]: [string, string | object], calls = []) {
  const [HOME, project] = [subfolder(folder, 'Zoë Müller'), subfolder(folder, 'my project')];
  writeFile(join(HOME, file), settings);
  expect(await runCommand(['connect', client], { env: { HOME } })).toMatchObject({ code: 0 });
  const network = await isolatedNetwork();
  const log = join(folder, 'requests.jsonl');
  const model = [
    join(import.meta.dirname, 'stand-in-model.mjs'),
    MODEL_PORT,
    writeFile(join(folder, 'calls.json'), calls),
    log,
  ];
  await network.start([process.execPath, ...model], {}, 'listening');
  const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
  return {
    project,
    run: (command: string[], env = {}) => network.run(command, { HOME, PATH, ...env }, project),
    lastRequest: () => JSON.parse(readFileSync(log, 'utf8').trim().split('\n').at(-1)),
  };
}

const ourTools = () => listingOf(GROUP_NAMES).tools;

const CODEX_SETTINGS = `model = "stand-in"
model_provider = "local"

[model_providers.local]
name = "local"
base_url = "${MODEL}/v1"
wire_api = "responses"
`;

describeWith(
  'Codex, Gemini CLI and network namespaces',
  existsSync(codex) && existsSync(gemini) && canIsolate,
  'real clients',
  () => {
    test('Codex gives its model our tools, and their text, errors and pictures', async ({ folder }) => {
      const path = 'wireframe.brings';
      const calls = [
        ['brain_remember', { content: 'The offsite is in Lisbon, at Café São Bento.' }],
        ['brain_ask', { question: 'Where is the offsite?' }],
        ['brain_doc_read', { path: 'plans/offsite' }],
        ['brings_create_document', { path }],
        ['brings_create_text', { path, expectedRevision: 0, x: 10, y: 10, content: 'Lisbon' }],
        ['brings_render', { path }],
        [
          'frame_pdf_generate',
          {
            template: 'memo',
            title: 'Offsite',
            markdown: 'We meet in Lisbon.',
            output_path: 'memo.pdf',
            show_pages: [1],
          },
        ],
      ];
      const user = await connectedUser(folder, 'codex', ['.codex/config.toml', CODEX_SETTINGS], calls);
      // Nobody is there to approve a tool, and on a busy machine Codex would begin without ours.
      const options = ['default_tools_approval_mode="approve"', 'required=true', 'startup_timeout_sec=60'];
      const overrides = options.flatMap((option) => ['-c', `mcp_servers.frame.${option}`]);
      const { stdout } = await user.run([codex, 'exec', '--skip-git-repo-check', ...overrides, 'Plan the offsite.']);
      expect(stdout).toContain('Done.');

      const { tools, input } = user.lastRequest();
      const offered = tools.find(({ name }) => name === 'mcp__frame').tools;
      const shapeOf = (name, description, { properties }) => [name, [description, Object.keys(properties).sort()]];
      expect(Object.fromEntries(offered.map((tool) => shapeOf(tool.name, tool.description, tool.parameters)))).toEqual(
        Object.fromEntries(ourTools().map((tool) => shapeOf(tool.name, tool.description, tool.inputSchema))),
      );

      const outputs = input.filter(({ type }) => type === 'function_call_output').map(({ output }) => output);
      const [, answer, error, , , design, pdf] = outputs;
      expect(JSON.stringify(answer)).toContain('Café São Bento');
      expect(JSON.stringify(error)).toMatch(/doc.not-found.*no doc at plans.offsite.*Find it with/);
      expect(JSON.stringify(pdf)).toContain(join(user.project, 'memo.pdf'));
      for (const output of [design, pdf]) {
        const pictures = output.filter(({ type }) => type === 'input_image');
        const { data } = PNG.sync.read(Buffer.from(pictures[0].image_url.split(',')[1], 'base64'));
        expect([pictures.length, new Set(data).size > 10]).toEqual([1, true]);
      }
    });

    test('Gemini CLI connects, and gives its model every tool', async ({ folder }) => {
      const settings = { security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } } };
      const user = await connectedUser(folder, 'gemini-cli', ['.gemini/settings.json', settings]);
      const { stdout, stderr } = await user.run([gemini, 'mcp', 'list']);
      expect(stdout + stderr).toMatch(/frame: .* Connected/);

      const standIn = { GEMINI_API_KEY: 'stand-in', GOOGLE_GEMINI_BASE_URL: MODEL };
      await user.run([gemini, '--model', 'stand-in', '--approval-mode', 'yolo', '--prompt', 'Hello.'], standIn);
      const offered = user.lastRequest().tools.flatMap(({ functionDeclarations }) => functionDeclarations);
      expect(offered.map(({ name }) => name)).toEqual(
        expect.arrayContaining(ourTools().map(({ name }) => `mcp_frame_${name}`)),
      );
    });
  },
);
