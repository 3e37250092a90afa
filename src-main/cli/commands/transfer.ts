import { type Command, InvalidArgumentError, Option } from 'commander';
import { counted } from '../../base/counted.ts';
import { AppError } from '../../base/errors.ts';
import { resolveUserPath } from '../../base/paths.ts';
import type { Settings } from '../../base/settings.ts';
import type { Progress } from '../../base/tool.ts';
import type { Brain } from '../../brain/brain.ts';
import { DATE_ORDERS, type DateOrder } from '../../brain/transfer/date-order.ts';
import type { ImportReport } from '../../brain/transfer/import.ts';
import {
  EXIT_FINDINGS,
  importingCaller,
  progressOnStderr,
  type Runtime,
  untilStopped,
  withHost,
  withLibrary,
} from '../runtime.ts';
import { describeSync } from './sources.ts';

type Options = { company?: string; json?: boolean };
type ImportOptions = Options & {
  domain?: string;
  column?: Record<string, string>;
  dateOrder?: DateOrder;
  local?: boolean;
  share?: boolean;
  takeOver?: boolean;
  watch?: boolean;
};

async function withBrain<Value>(
  runtime: Runtime,
  { company }: Options,
  use: (brain: Brain, settings: Settings, restricted?: string[]) => Promise<Value>,
): Promise<Value> {
  if (company) {
    const { withCompanyBrain } = await import('../../server/company-brain.ts');
    return withCompanyBrain(runtime, company, (brain, restricted) =>
      use(brain, runtime.environment.settings, restricted),
    );
  }
  return withHost(runtime, async (host) => {
    const caller = importingCaller(host);
    return use(await (await host.group('brain')).local(caller), caller.settings);
  });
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

type Outcome = { report: ImportReport & { skipped: unknown[] }; text: string };

async function domainFor({ domain, company, local, share }: ImportOptions, settings: Settings): Promise<string> {
  if (settings.BRAIN_URL && !company && !local && !share) {
    throw new AppError(
      'import.which-brain',
      'Your clients use a shared server, so say which brain this is for.',
      'Pass --share to give files to the team as docs, or --local to fill the brain on this machine. For rows, run it on the server with --company ID.',
    );
  }
  return (await import('../../brain/tools/context.ts')).namedDomain(domain, { settings });
}

async function importRows(runtime: Runtime, path: string, options: ImportOptions): Promise<Outcome> {
  const { importPath } = await import('../../brain/transfer/import.ts');
  const request = { path, client: 'import', columns: options.column, dateOrder: options.dateOrder };
  const report = await withBrain(runtime, options, async (brain, settings, restricted) =>
    importPath(brain, {
      ...request,
      restricted,
      domain: await domainFor(options, settings),
      progress: progressOnStderr('Importing'),
    }),
  );
  return { report: { ...report, skipped: [] }, text: describeImport(report) };
}

async function importDocs(runtime: Runtime, path: string, options: ImportOptions): Promise<Outcome> {
  const { company, share, watch, takeOver } = options;
  const { addSource } = await import('../../sources/sync/sharing.ts');
  const work = { progress: progressOnStderr('Importing'), takeOver };
  const synced = await withLibrary(runtime, async (library, caller, host) => {
    const wanted = { path, domain: await domainFor(options, caller.settings), watch };
    if (share && !caller.settings.BRAIN_URL)
      throw new AppError('import.no-team', 'There is no team to share with.', 'Join one first, or leave --share out.');
    if (!company)
      return addSource(library, { ...wanted, server: share ? caller.settings.BRAIN_URL : undefined }, caller, work);
    const { shelfIn } = await host.group('brain');
    return withBrain(runtime, options, (brain) =>
      library.importInto((source) => shelfIn(brain, source, caller), wanted, work),
    );
  });
  const { added, failed, ...rest } = synced.report;
  const docs = added + rest.updated;
  const report = {
    added: { memories: 0, links: 0, facts: 0, docs },
    existing: Math.max(0, rest.docs - docs),
    failed: failed.length,
    problems: failed,
    ignored_columns: [],
    ...rest,
  };
  const watching = watch ? '\nIt is watched while the app runs, and synced when the app or a client starts.' : '';
  return { report, text: describeSync(synced.report) + watching };
}

export function addTransferCommands(program: Command, runtime: Runtime): void {
  const absolute = (path: string): string => resolveUserPath(path, runtime.environment.cwd);
  program
    .command('import')
    .description('add a folder, file or zip to the brain as docs, or the rows of a CSV or JSON file as memories')
    .argument('<path>')
    .option('--domain <name>', 'the domain for docs, and for rows that name none')
    .option(
      '--column <field=name>',
      "the file's name for one of our fields, such as content=body; repeatable",
      addColumn,
    )
    .addOption(
      new Option('--date-order <order>', 'how to read 4/2/2025 where no other row settles it').choices(DATE_ORDERS),
    )
    .addOption(new Option('--watch', 'keep following changes to the files').conflicts(['company', 'column']))
    .addOption(
      new Option('--share', "give the docs to your team's brain, where every member can read them").conflicts([
        'company',
        'local',
        'column',
      ]),
    )
    .option('--take-over', 'if the team has these files from someone else, sync them from here instead')
    .option('--company <id>', "import into this company on the shared server's database")
    .option('--local', 'import into the local brain although BRAIN_URL is set')
    .option('--json', 'print the report as JSON')
    .action(async (written: string, options: ImportOptions) => {
      const path = absolute(written);
      const { holdsRows } = await import('../../brain/transfer/import.ts');
      const isTable = !options.watch && !options.share && (await holdsRows(path, options.column));
      const { report, text } = await (isTable ? importRows : importDocs)(runtime, path, options);
      console.log(options.json ? JSON.stringify(report, null, 2) : text);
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
      const report = await withBrain(runtime, options, (brain, _, restricted) =>
        exportBrain(brain, absolute(file), {
          restricted,
          overwrite: options.overwrite,
          progress: untilInterrupted(progressOnStderr('Exporting')),
        }),
      );
      const summary = `Exported ${describeCounts(report)} of ${options.company ?? 'the local brain'} to ${report.path}.`;
      console.log(options.json ? JSON.stringify(report, null, 2) : summary);
    });
}
