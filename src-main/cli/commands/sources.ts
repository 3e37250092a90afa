import { realpath } from 'node:fs/promises';
import type { Command } from 'commander';
import { counted } from '../../base/counted.ts';
import { AppError } from '../../base/errors.ts';
import { reportError } from '../../base/log.ts';
import { resolveUserPath } from '../../base/paths.ts';
import type { Source } from '../../sources/sync/registry.ts';
import type { SyncReport } from '../../sources/sync/report.ts';
import type { FileNote } from '../../sources/sync/shelf.ts';
import { EXIT_FINDINGS, progressOnStderr, type Runtime, withLibrary } from '../runtime.ts';

const LISTED_SKIPS = 30;

export function describeSync({
  added,
  updated,
  moved,
  retired,
  docs,
  failed,
  skipped,
  masked,
  warnings,
}: SyncReport): string {
  const lines = (verb: string, notes: FileNote[]): string[] =>
    notes.map(({ file, message }) => `${verb}${file}: ${message}`);
  return [
    ...lines('Skipped ', skipped.slice(0, LISTED_SKIPS)),
    ...(skipped.length > LISTED_SKIPS
      ? [`...and ${skipped.length - LISTED_SKIPS} more skipped, which --json lists.`]
      : []),
    ...lines('', [...masked, ...warnings]),
    ...lines('Failed ', failed),
    `Added ${counted(added, 'doc')}, updated ${updated}, moved ${moved} and retired ${retired}; ${docs} in all. ` +
      `${skipped.length} skipped; ${failed.length} failed.`,
  ].join('\n');
}

/** Without the server's query, which may hold a secret. */
const shown = ({ path, domain, server, watch, synced_at, report, problem }: Source) => ({
  path,
  domain,
  shared_with: server?.replace(/[?#].*/, ''),
  watch,
  synced_at,
  ...report,
  problem,
});

function describeSource(source: Source): string {
  const { path, domain, shared_with, watch, synced_at, problem } = shown(source);
  const { docs = 0, retired_docs = [], skipped = [], failed = [], omitted = {} } = source.report ?? {};
  const facts = [
    `domain ${domain}`,
    shared_with && `shared with ${shared_with}`,
    watch && 'watched',
    counted(docs, 'doc'),
    `${retired_docs.length + (omitted.retired_docs ?? 0)} retired`,
    `${skipped.length + (omitted.skipped ?? 0)} skipped`,
    `${failed.length + (omitted.failed ?? 0)} failed`,
    synced_at ? `synced ${synced_at}` : 'not finished',
  ];
  return [path, facts.filter(Boolean).join(', '), problem && `${problem.message} ${problem.fix}`]
    .filter(Boolean)
    .join('\n  ');
}

async function sourcesAt(all: Source[], written: string, cwd: string, domain?: string): Promise<Source[]> {
  const named = resolveUserPath(written, cwd);
  const path = await realpath(named).catch(() => named);
  const found = all.filter(
    (source) => source.path === path && (!domain || source.domain === domain.trim().toLowerCase()),
  );
  if (found.length > 0) return found;
  throw new AppError('source.not-found', `${path} is not a source.`, 'See `frame-mcp sources list`.');
}

export function addSourceCommands(program: Command, runtime: Runtime): void {
  const { cwd } = runtime.environment;
  const sources = program.command('sources').description('the folders, files and exports that were imported as docs');
  sources
    .command('list')
    .description('show each source, and how its last sync went')
    .option('--json', 'print them as JSON')
    .action(({ json }: { json?: boolean }) =>
      withLibrary(runtime, async (library) => {
        const all = await library.registry.all();
        const none = 'There are no sources. Add one with `frame-mcp import PATH`.';
        console.log(json ? JSON.stringify(all.map(shown), null, 2) : all.map(describeSource).join('\n') || none);
      }),
    );

  sources
    .command('sync')
    .description('bring every source, or one, up to date with its files')
    .argument('[path]')
    .option(
      '--prefer-files',
      "where a doc and its file have both changed, use the file's text; the edit stays as a revision",
    )
    .option('--json', 'print the reports as JSON')
    .action((path: string | undefined, { preferFiles, json }: { preferFiles?: boolean; json?: boolean }) =>
      withLibrary(runtime, async (library, caller, host) => {
        const all = await library.registry.all();
        const results = [];
        for (const source of path ? await sourcesAt(all, path, cwd) : all) {
          const result = await library
            .sync(source.id, caller, {
              again: preferFiles ? ['failed', 'edited'] : ['failed'],
              progress: progressOnStderr('Syncing'),
            })
            .then(
              ({ report }) => report,
              (error: unknown) => ({ problem: reportError(error, host.log).toJSON() }),
            );
          results.push({ path: source.path, domain: source.domain, ...result });
          if ('problem' in result || result.failed.length > 0) process.exitCode = EXIT_FINDINGS;
          if (!json)
            console.log(
              `${source.path}\n${'problem' in result ? `${result.problem.message} ${result.problem.fix}` : describeSync(result)}`,
            );
        }
        if (json || results.length === 0)
          console.log(json ? JSON.stringify(results, null, 2) : 'There are no sources.');
      }),
    );

  sources
    .command('remove')
    .description('forget a source and erase its docs; its files, and docs that anyone has edited, stay')
    .argument('<path>')
    .option('--domain <name>', 'only from this domain')
    .option('--keep-docs', 'leave its docs in the brain')
    .action((path: string, { domain, keepDocs = false }: { domain?: string; keepDocs?: boolean }) =>
      withLibrary(runtime, async (library, caller) => {
        for (const source of await sourcesAt(await library.registry.all(), path, cwd, domain)) {
          const { deleted, kept } = await library.remove(source.id, caller, keepDocs);
          console.log(
            `Removed ${source.path} from the domain ${source.domain}. Erased ${counted(deleted, 'doc')} and kept ${kept}.`,
          );
        }
      }),
    );
}
