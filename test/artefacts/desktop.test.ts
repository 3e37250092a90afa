import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { getMcpConfigForManifest } from '@anthropic-ai/mcpb';
import { getConfig } from 'app-builder-lib/out/util/config/config.js';
import { expect } from 'vitest';
import { packagePath } from '../../src-main/base/paths.ts';
import { VERSION } from '../../src-main/base/version.ts';
import { commandPath } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { describeWith } from '../support/parts.ts';
import { hasModel, start, startApp, tellStory } from './story.ts';
import {
  addonsOfLint,
  connectedEntry,
  filesIn,
  megabytesIn,
  node24,
  npm,
  run,
  subfolder,
  tool,
  userIn,
} from './support.ts';

// The latest that runs on every Node 24.
const INSPECTOR = '@modelcontextprotocol/inspector@2.12.0';

describeWith(
  'Node 24 and the embedding model',
  existsSync(node24) && hasModel,
  'on the Node that Electron embeds',
  () => {
    test('the extension is valid, under 25 MB, and works alone without addons or through the app', async ({
      folder,
      annotate,
    }) => {
      await run(tool('tsx'), ['scripts/build-mcpb.ts', folder], packagePath());
      const bundle = join(folder, `frame-mcp-${VERSION}.mcpb`);
      await annotate(`${(statSync(bundle).size / 1e6).toFixed(1)} MB packed`);
      expect(statSync(bundle).size).toBeLessThan(25e6);
      const extensionPath = join(folder, 'Claude Extensions');
      await run(tool('mcpb'), ['unpack', bundle, extensionPath], folder);
      await annotate(`${megabytesIn(extensionPath).toFixed(1)} MB unpacked`);
      await run(tool('mcpb'), ['validate', join(extensionPath, 'manifest.json')], folder);

      const manifest = JSON.parse(readFileSync(join(extensionPath, 'manifest.json'), 'utf8'));
      async function launchWith(userConfig: object) {
        const { args, env } = await getMcpConfigForManifest({
          manifest,
          extensionPath,
          userConfig,
          systemDirs: {},
          pathSeparator: '/',
        });
        return { command: node24, args: ['--no-addons', ...args], env };
      }
      await tellStory(await launchWith({}), folder);

      await startApp({ command: node24, args: [commandPath()] }, folder);
      const { banner, call } = await start(await launchWith({ default_domain: 'sales', sign_in_file: true }), folder);
      expect(banner).toContain('served by the app');
      await call('brain_remember', { content: 'Renewals are due in June.' });
      expect((await call('brain_list', { domain: 'sales' })).total).toBe(1);
    });

    test('the .deb installs to a folder with no space in its name', async () => {
      const { productName, linux } = await getConfig(packagePath(), null, null);
      expect([productName, linux.desktop.entry.Name]).toEqual(['frame-companion', 'Frame Companion']);
    });

    test("the packed app's files work on the app's own executable", async ({ folder, annotate }) => {
      // With this folder in place of Electron's, nothing is downloaded and the app's executable is Node.
      const electron = dirname(subfolder(folder, 'electron/resources'));
      copyFileSync(node24, join(electron, 'electron'));
      const output = join(folder, 'packed app');
      const options = ['--linux', '--dir', `-c.electronDist=${electron}`, `-c.directories.output=${output}`];
      await run(tool('electron-builder'), options, packagePath(), { ...process.env, NO_UPDATE_NOTIFIER: '1' });

      const command = join(
        output,
        filesIn(output).find((file) => /^linux[^/]*\/frame-companion$/.test(file)),
      );
      // Some builds of Node keep their libraries one folder up.
      symlinkSync(join(node24, '..', '..', 'lib'), join(output, 'lib'));
      const app = join(dirname(command), 'resources', 'app');
      await annotate(`${megabytesIn(app).toFixed(1)} MB beside Electron`);
      const { main } = JSON.parse(readFileSync(join(app, 'package.json'), 'utf8'));
      expect(filesIn(app)).toEqual(expect.arrayContaining([main, 'dist/renderer/index.html', 'NOTICE.md']));
      expect(filesIn(app).filter((file) => /prebuild-install|photostructure/.test(file))).toEqual([]);
      const runtimes = filesIn(app).filter((file) => file.endsWith('onnxruntime_binding.node'));
      expect(runtimes).toEqual([expect.stringContaining(`/linux/${process.arch}/`)]);
      await run(command, ['-e', "require('keytar'); require('onnxruntime-node')"], app, userIn(folder));

      const launch = { command, args: [join(app, 'dist', 'main', 'frame-mcp.cjs')] };
      expect(await addonsOfLint(launch, folder)).toEqual([expect.stringContaining(join(app, 'node_modules'))]);
      const entry = await connectedEntry(launch, folder);
      expect(entry.command).toBe(command);
      await tellStory(entry, folder);
    });

    test("the Inspector's strict check has no warning about our schemas", async ({ folder }) => {
      const PATH = dirname(node24) + delimiter + process.env.PATH;
      await npm(['install', '--prefix', folder, '--ignore-scripts', INSPECTOR], folder, { PATH });
      const inspector = join(folder, 'node_modules', '.bin', 'mcp-inspector');
      const args = [inspector, '--cli', node24, commandPath(), '--method', 'tools/list', '--strict'];
      const { status, stdout, stderr } = spawnSync(node24, args, {
        cwd: folder,
        env: { ...userIn(folder), PATH },
        encoding: 'utf8',
      });
      expect(stderr.replace(/^\[frame-mcp\].*\n/gm, '')).toBe('');
      expect(status).toBe(0);
      expect(JSON.parse(stdout).tools.length).toBeGreaterThan(40);
    });
  },
);
