import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { clientFolder } from '../../src-main/base/paths.ts';
import { userIn } from '../panel/support.ts';
import { connectStdio } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';

test.for(['frame-mcp', 'brings-mcp'])(
  'started in /, %s puts a design in the home folder',
  async (command, { folder }) => {
    const { call } = await connectStdio({ command, cwd: '/', env: userIn(folder) });
    await call('brings_create_document', { path: 'wireframe.brings' });
    expect(existsSync(join(folder, 'wireframe.brings'))).toBe(true);
  },
);

test('only a folder that can hold work is used', ({ folder }) => {
  expect(clientFolder(folder)).toBe(folder);
  expect(clientFolder(join(folder, 'gone'))).toBe(homedir());
});
