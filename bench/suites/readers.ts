import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Sources } from '../../src-main/sources/sources.ts';
import { median, ms, type Suite, timeEach } from '../support/measure.ts';

const FILES = 20_000;
const FOLDERS = 400;

const suite: Suite = async ({ folder, report }) => {
  for (let at = 0; at < FOLDERS; at++) mkdirSync(join(folder, `folder ${at}`));
  const paths = Array.from({ length: FILES }, (_, at) => join(folder, `folder ${at % FOLDERS}`, `note ${at}.md`));
  for (const path of paths) writeFileSync(path, 'A note.');

  const sources = new Sources();
  const stat = median(await timeEach(9, () => paths.map((path) => statSync(path).mtimeMs)));
  const list = median(await timeEach(9, () => sources.list(folder), 2));
  await sources.release();
  report({
    work: 'List 20,000 files',
    ours: ms(list),
    beside: `statSync ${ms(stat)}: ${(list / stat).toFixed(1)}x`,
    target: 'Under 2x',
    met: list < stat * 2,
  });
};

export default suite;
