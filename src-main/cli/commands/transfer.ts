import { type Command, InvalidArgumentError } from 'commander';
import { counted } from '../../base/counted.ts';
import { AppError } from '../../base/errors.ts';
import { resolveUserPath } from '../../base/paths.ts';
import type { Settings } from '../../base/settings.ts';
import type { Progress } from '../../base/tool.ts';
import type { Brain } from '../../brain/brain.ts';
import type { ImportReport } from '../../brain/transfer/import.ts';
import { EXIT_FINDINGS, type Runtime, untilStopped, withHost } from '../runtime.ts';

type Options = { company?: string; json?: boolean };
type ImportOptions = Options & { domain?: string; column?: Record<string, string>; local?: boolean };

const PROGRESS_EVERY_MS = 1_000;

async function withBrain<Value>(
  runtime: Runtime,
  { company }: Options,
  use: (brain: Brain, settings: Settings) => Promise<Value>,
): Promise<Value> {
  if (company) {
    const { withCompanyBrain } = await import('../../server/company-brain.ts');
    return withCompanyBrain(runtime, company, (brain) => use(brain, runtime.environment.settings));
  }
  return withHost(runtime, async (host, origin) => {
    const caller = host.caller(origin);
    // A command that is about to end leaves embedding to the app or the next client.
    const brain = await (await host.group('brain')).local({
      ...caller,
      settings: { ...caller.settings, FRAME_EMBEDDINGS: 'off' },
    });
    return use(brain, caller.settings);
  });
}

function progressOnStderr(verb: string): Progress {
  let shownAt = Date.now();
  return (done, total) => {
    if (!total || Date.now() - shownAt < PROGRESS_EVERY_MS) return;
    shownAt = Date.now();
    console.error(`${verb}: ${Math.min(100, Math.floor((100 * done) / total))}%`);
  };
}

/** Ctrl+C ends an export by an error, so that its unfinished copy of the brain is deleted. */
function untilInterrupted(progress: Progress): Progress {
  let interrupted = false;
  untilStopped().then(() => {
    interrupted = true;
  });
  return (done, total) => {
    if (interrupted)
      throw new AppError('export.interrupted', 'The export was stopped, and nothing was written.', 'Run it again.');
    progress(done, total);
  };
}

function addColumn(text: string, columns: Record<string, string> = {}): Record<string, string> {
  const [, field, name] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!field || !name) throw new InvalidArgumentError('Write it as FIELD=NAME, such as content=body.');
  return { ...columns, [field.trim().toLowerCase()]: name };
}

function describeCounts({ memories, links, facts, docs }: ImportReport['added']): string {
  return `${counted(memories, 'memory', 'memories')}, ${counted(links, 'link')}, ${counted(facts, 'fact')} and ${counted(docs, 'doc')}`;
}

function describeImport({ added, existing, failed, problems, ignored_columns }: ImportReport): string {
  return [
    ...problems.map(({ file, line, message }) => `${file ?? `line ${line}`}: ${message}`),
    failed > problems.length && `...and ${failed - problems.length} more.`,
    ignored_columns.length > 0 &&
      `Columns left out: ${ignored_columns.join(', ')}. Use --column FIELD=NAME to bring one in.`,
    `Imported ${describeCounts(added)}; ${existing} already there; ${failed} failed.`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function addTransferCommands(program: Command, runtime: Runtime): void {
  const absolute = (path: string): string => resolveUserPath(path, runtime.environment.cwd);
  program
    .command('import')
    .description('add a folder of Markdown, a CSV or JSON Lines file, or an export to the brain')
    .argument('<path>')
    .option('--domain <name>', 'the domain for rows that name none')
    .option(
      '--column <field=name>',
      "the file's name for one of our fields, such as content=body; repeatable",
      addColumn,
    )
    .option('--company <id>', "import into this company on the shared server's database")
    .option('--local', 'import into the local brain although BRAIN_URL is set')
    .option('--json', 'print the report as JSON')
    .action(async (path: string, options: ImportOptions) => {
      const { importPath } = await import('../../brain/transfer/import.ts');
      const { domain } = await import('../../brain/fields.ts');
      const { oneDomain } = await import('../../brain/tools/context.ts');
      const { parseRow } = await import('../../brain/transfer/steps.ts');
      const report = await withBrain(runtime, options, (brain, settings) => {
        if (settings.BRAIN_URL && !options.company && !options.local) {
          throw new AppError(
            'import.which-brain',
            'Your clients use a shared server, and an import does not go through it.',
            'Run it on the server with --company ID, or pass --local to fill the brain on this machine.',
          );
        }
        return importPath(brain, {
          path: absolute(path),
          domain: oneDomain(parseRow(domain, options.domain, '--domain'), { settings }),
          client: 'import',
          columns: options.column,
          progress: progressOnStderr('Importing'),
        });
      });
      console.log(options.json ? JSON.stringify(report, null, 2) : describeImport(report));
      if (report.failed > 0) process.exitCode = EXIT_FINDINGS;
    });

  program
    .command('export')
    .description('write the whole local brain to a JSON Lines file')
    .argument('<file>')
    .option('--company <id>', "export this company from the shared server's database")
    .option('--overwrite', 'replace the file if it exists')
    .option('--json', 'print the report as JSON')
    .action(async (file: string, options: Options & { overwrite?: boolean }) => {
      const { exportBrain } = await import('../../brain/transfer/export.ts');
      const report = await withBrain(runtime, options, (brain) =>
        exportBrain(brain, absolute(file), {
          overwrite: options.overwrite,
          progress: untilInterrupted(progressOnStderr('Exporting')),
        }),
      );
      const summary = `Exported ${describeCounts(report)} of ${options.company ?? 'the local brain'} to ${report.path}.`;
      console.log(options.json ? JSON.stringify(report, null, 2) : summary);
    });
}
