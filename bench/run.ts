// Prints one Markdown table. `npm run bench -- brain brand` runs only those suites, and `quality` takes a folder.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { inTemporaryFolder, type Row, type Suite } from './support/measure.ts';

const all = readdirSync(join(import.meta.dirname, 'suites')).map((file) => basename(file, '.ts'));
const names = process.argv.slice(2);
const sets = names.includes('quality') ? names.splice(names.indexOf('quality') + 1, 1)[0] : undefined;
const wanted = names.length > 0 ? names : all;
const unknown = wanted.find((name) => !all.includes(name));
if (unknown) throw new Error(`There is no suite named ${unknown}. Choose from ${all.join(', ')}.`);

console.log(`Node ${process.versions.node}, ${cpus().length} x ${cpus()[0]?.model}\n`);
console.log('| Suite | Work | Ours | Beside | Target | Met |\n| --- | --- | --- | --- | --- | --- |');
for (const name of wanted) {
  const report = ({ work, ours, beside = '', target = '', met }: Row): void => {
    console.log(
      `| ${[name, work, ours, beside, target, met === undefined ? '' : met ? 'yes' : '**no**'].join(' | ')} |`,
    );
  };
  const suite: Suite = (await import(`./suites/${name}.ts`)).default;
  await inTemporaryFolder((folder) =>
    suite({ folder, sets: sets && resolve(process.env.INIT_CWD ?? '.', sets), report }),
  ).catch((error: unknown) => {
    console.error(`The ${name} suite failed:`, error);
    process.exitCode = 1;
  });
}
