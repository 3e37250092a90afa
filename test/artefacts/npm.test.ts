import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject } from 'vitest';
import { bin } from '../../package.json';
import { packagePath } from '../../src-main/base/paths.ts';
import { VERSION } from '../../src-main/base/version.ts';
import { test } from '../support/fixtures.ts';
import { describeWith } from '../support/parts.ts';
import { hasModel, startApp, tellStory } from './story.ts';
import { addonsOfLint, connectedEntry, filesIn, megabytesIn, npm, run, subfolder, userIn } from './support.ts';

const onNode = (script: string) => ({ command: process.execPath, args: [script] });

async function expectWorkingInstall(installed: string, commands: string, folder: string) {
  for (const command of Object.keys(bin)) {
    expect(await run(process.execPath, [join(commands, command), '--version'], folder, userIn(folder))).toContain(
      VERSION,
    );
  }
  expect(filesIn(installed).filter((file) => /node_modules.electron/.test(file))).toEqual([]);
  expect(await addonsOfLint(onNode(join(commands, 'frame-mcp')), folder)).toEqual([expect.stringContaining('satteri')]);
  await tellStory(await connectedEntry(onNode(join(commands, 'frame-mcp')), folder), folder);
}

describeWith('the embedding model', hasModel, 'the npm package', () => {
  test('works when installed globally, in under 120 MB', async ({ folder, annotate }) => {
    const prefix = subfolder(folder, 'global packages');
    await npm(['install', '--global', '--prefix', prefix, inject('tarball')], folder);
    await annotate(`${megabytesIn(prefix).toFixed(1)} MB installed`);
    expect(megabytesIn(prefix)).toBeLessThan(120);
    await expectWorkingInstall(prefix, join(prefix, 'bin'), folder);
    const url = await startApp(onNode(join(prefix, 'bin', 'frame-mcp')), folder);
    expect((await fetch(url, { redirect: 'manual' })).status).toBeLessThan(400);
  });

  test('works when installed from a git URL, which downloads no Electron', async ({ folder }) => {
    const repository = subfolder(folder, 'repository');
    const files = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], packagePath());
    for (const file of files.split('\0').filter((name) => name && existsSync(packagePath(name)))) {
      cpSync(packagePath(file), join(repository, file));
    }
    const git = (...args: string[]) =>
      run(
        'git',
        ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false', ...args],
        repository,
      );
    await git('init');
    await git('add', '.');
    await git('commit', '-m', 'Snapshot');

    const project = subfolder(folder, 'my project');
    const electronCache = subfolder(folder, 'electron cache');
    writeFileSync(join(project, 'package.json'), '{}');
    await npm(['install', `git+file://${repository}`], project, { electron_config_cache: electronCache });
    expect(readdirSync(electronCache)).toEqual([]);
    await expectWorkingInstall(project, join(project, 'node_modules', '.bin'), folder);
  });
});

test('npx runs the packed file', async ({ folder }) => {
  // npx would leave its copy in the developer's own cache. The installs above have compiled the addons already.
  const variables = { npm_config_cache: subfolder(folder, 'npm cache'), npm_config_omit: 'optional' };
  expect(await npm(['exec', '--yes', '--', `file:${inject('tarball')}`, '--version'], folder, variables)).toContain(
    VERSION,
  );
});

test('NOTICE.md covers each bundled library that ships no licence text of its own', () => {
  const lists = ['main', 'workers', 'renderer', 'views'].map((part) =>
    readFileSync(packagePath('dist', part, 'LICENSES.md'), 'utf8'),
  );
  expect(lists.join()).toContain('Meta Platforms');
  const textless = lists.flatMap((list) =>
    [...list.matchAll(/^## (\S+) - \d.*\n(?=\n## \S+ - \d|(?![\s\S]))/gm)].map((found) => found[1]),
  );
  const notice = readFileSync(packagePath('NOTICE.md'), 'utf8');
  expect(textless.filter((name) => !notice.includes(`\`${name}\``))).toEqual([]);
});
