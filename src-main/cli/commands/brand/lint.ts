import { text } from 'node:stream/consumers';
import { counted } from '../../../base/counted.ts';
import { expectedError } from '../../../base/errors.ts';
import { resolveUserPath } from '../../../base/paths.ts';
import { mergeSettings, SavedSettings } from '../../../base/settings.ts';
import { Kit } from '../../../brand/kit.ts';
import { type Finding, type Mode, STRICT_NOTICE } from '../../../brand/lint/finding.ts';
import { lintContents, lintConverted, lintFile } from '../../../brand/lint/lint.ts';
import { isOfficeFile, lintOfficeFile } from '../../../brand/lint/office-file.ts';
import { loadRules, type Rules } from '../../../brand/lint/rules.ts';
import { EXIT_COULD_NOT_RUN, EXIT_FINDINGS, type Runtime } from '../../runtime.ts';

type Options = { mode?: Mode; rules?: string; json?: boolean };

export function findingLine(file: string, finding: Finding): string {
  const { line, column, severity, rule, match, message, suggestion, replacement, source, field, page } = finding;
  const advice = replacement ? `Write "${replacement}".` : suggestion;
  const part = page ? `page ${page}` : field;
  const place = part ? `${file} (${part})` : `${file}:${line}:${column}`;
  return `${place}: ${severity}: ${JSON.stringify(match)}: ${message} ${advice} [${rule}${source ? `; ${source}` : ''}]`;
}

async function lintOne(file: string, cwd: string, rules: Rules): Promise<{ findings: Finding[]; note?: string }> {
  if (file === '-') return { findings: await lintContents('Standard input', await text(process.stdin), rules) };
  const path = resolveUserPath(file, cwd);
  if (!isOfficeFile(path)) return { findings: await lintFile(path, rules) };
  const readers = new (await import('../../../sources/sources.ts')).Sources();
  const parts = await readers.readWhole(path).finally(() => readers.release());
  return lintOfficeFile(parts, (markdown) => lintConverted(markdown, rules));
}

/** Builds no host: a linter runs on every save, and has no use for the call log. */
export async function lint(
  files: string[],
  { mode = 'default', rules: rulesPath, json }: Options,
  { environment }: Runtime,
): Promise<void> {
  const { home, cwd, settings } = environment;
  const kit = new Kit(mergeSettings(new SavedSettings(home).read(), settings));
  const rules = await loadRules(kit, mode, rulesPath && resolveUserPath(rulesPath, cwd));
  const results: { file: string; findings: Finding[] }[] = [];
  const errors: object[] = [];
  for (const file of files) {
    try {
      const { findings, note } = await lintOne(file, cwd, rules);
      results.push({ file, findings });
      if (note) console.error(`${file}: ${note}`);
    } catch (thrown) {
      const error = expectedError(thrown);
      if (!error) throw thrown;
      errors.push({ file, ...error.toJSON() });
      console.error(`${file}: ${error.message}\n${error.fix} (${error.code})`);
    }
  }
  const count = results.reduce((sum, { findings }) => sum + findings.length, 0);
  const notice = mode === 'strict' ? STRICT_NOTICE : undefined;
  if (json) {
    const findings = results.flatMap(({ file, findings: own }) => own.map((finding) => ({ file, ...finding })));
    console.log(JSON.stringify({ findings, errors, files: rules.files, notice }, null, 2));
  } else {
    process.stdout.write(
      results.flatMap(({ file, findings }) => findings.map((finding) => `${findingLine(file, finding)}\n`)).join(''),
    );
    console.error(`${counted(count, 'finding')}. Rules: ${rules.files.join(', ')}${notice ? `\n${notice}` : ''}`);
  }
  process.exitCode = errors.length > 0 ? EXIT_COULD_NOT_RUN : count > 0 ? EXIT_FINDINGS : 0;
}
