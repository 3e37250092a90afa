// Packs the current build as a Desktop Extension, in the project's root or in the folder named.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { packExtension } from '@anthropic-ai/mcpb';
import manifest from '../manifest.json';
import { files, version } from '../package.json';
import { packagePath } from '../src-main/base/paths.ts';
import { GROUP_NAMES } from '../src-main/base/settings.ts';
import { listingOf } from '../src-main/mcp/catalog.ts';
import { bundleName, checkVersionsAgree } from './release/project.ts';

checkVersionsAgree(version, manifest);
const outputPath = resolve(process.argv[2] ?? packagePath(), bundleName(version));
const staging = mkdtempSync(join(tmpdir(), 'frame-mcpb-'));
try {
  // The npm package's own files, and no addons: Claude Desktop may refuse to load them.
  for (const name of [...files, 'LICENSE']) cpSync(packagePath(name), join(staging, name), { recursive: true });
  const tools = listingOf([...GROUP_NAMES]).tools.map(({ name, description }) => ({ name, description }));
  writeFileSync(join(staging, 'manifest.json'), JSON.stringify({ ...manifest, tools }, null, 2));
  // This validates the manifest first.
  if (await packExtension({ extensionPath: staging, outputPath, silent: true })) console.log(outputPath);
  else process.exitCode = 1;
} finally {
  rmSync(staging, { recursive: true, force: true });
}
