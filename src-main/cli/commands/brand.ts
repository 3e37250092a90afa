import { type Command, Option } from 'commander';
import { PAPERS, TEMPLATES } from '../../brand/document/choices.ts';
import { MODES } from '../../brand/lint/finding.ts';
import type { Runtime } from '../runtime.ts';

const withLintOptions = (command: Command): Command =>
  command
    .addOption(new Option('--mode <mode>', 'strict adds restricted financial wording').choices(MODES))
    .addOption(new Option('--strict', 'the same as --mode strict').implies({ mode: 'strict' }))
    .option('--json', 'print JSON');

export function addBrandCommands(program: Command, runtime: Runtime): void {
  withLintOptions(program.command('lint'))
    .description('check Markdown, text, Word, PowerPoint or PDF files against the brand voice')
    .argument('<files...>', 'files, or - for standard input')
    .option('--rules <file>', 'a YAML file of further rules')
    .action(async (files, options) => (await import('./brand/lint.ts')).lint(files, options, runtime));

  program
    .command('tokens')
    .description('compare the palette in BRAND.md with brand.css')
    .option('--brand-md <file>', "the brand guide (default: the kit's)")
    .option('--css <file>', "the stylesheet (default: the kit's)")
    .option('--json', 'print JSON')
    .action(async (options) => (await import('./brand/tokens.ts')).tokens(options, runtime));

  withLintOptions(program.command('pdf'))
    .description('make a branded PDF from a Markdown file')
    .argument('<file>', 'Markdown; its front matter may set the template, paper and any field')
    .addOption(
      new Option(
        '-t, --template <name>',
        'the layout (default: addendum if the text says it is one, else brief)',
      ).choices(TEMPLATES),
    )
    .addOption(new Option('--paper <size>', 'the paper (default: letter)').choices(PAPERS))
    .option('--title <text>', "default: the first heading, or the file's name")
    .option('--date <text>', 'printed as written')
    .option('--author <text>', 'who it is from')
    .option('--recipient <text>', 'who it is for')
    .option('--amends <text>', 'the agreement that an addendum amends')
    .option('-o, --output <path>', 'a file or folder (default: beside the Markdown)')
    .option('--overwrite', 'replace the PDF if it exists')
    .option('--share', 'also upload it to the shared server, and print the link')
    .action(async (file, options) => (await import('./brand/pdf.ts')).pdf(file, options, runtime));
}
