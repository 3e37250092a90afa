import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Browser, chromium, type Page } from 'playwright-core';
import { commandPath, type McpProcess, startMcp } from '../support/mcp.ts';
import { faster, median, ms, type Row, type Suite, timeEach } from '../support/measure.ts';
import { requireProgram } from '../support/programs.ts';

type Context = { folder: string; env: Record<string, string>; report(row: Row): void };

const WORDS = `the payment team reviews each invoice before noon and sends a summary to every supplier with figures for
  last quarter while finance checks totals against our ledger so that customers receive funds on time in most regions`.split(
  /\s+/,
);
const TERMS = ['bold', 'swift', 'grand', 'prime', 'stellar', 'epic', 'elite', 'superb', 'vivid', 'noble'].flatMap(
  (first) =>
    'vision leap edge craft scale spirit story value promise journey impact growth insight design service future power energy quality reach'
      .split(' ')
      .map((second) => `${first} ${second}`),
);

/** Seeded Markdown with headings, lists, tables, links and code, and one of the terms about every 300 words. */
function markdownOf(length: number, seed = 1): string {
  let state = seed;
  const pick = <Item>(items: Item[]): Item => {
    state = (state * 48_271) % 2_147_483_647;
    return items[state % items.length] as Item;
  };
  const words = (count: number): string => Array.from({ length: count }, () => pick(WORDS)).join(' ');
  const paragraph = (): string => `The ${words(22)}. A ${words(9)} **${words(2)}** ${words(14)}. Our ${words(20)}.`;
  const blocks = [
    () => `## On ${words(3)}`,
    paragraph,
    () => `- ${words(12)}\n- ${words(6)} [${words(2)}](https://example.com/a)\n- ${words(7)} \`code\` ${pick(TERMS)}`,
    paragraph,
    () =>
      `| Item | Note | Amount |\n| --- | --- | ---: |${[1, 2, 3].map((row) => `\n| ${words(1)} | ${words(4)} | $${row},250.00 |`).join('')}`,
    paragraph,
  ];
  let text = '';
  for (let index = 0; text.length < length; index++) text += `${blocks[index % blocks.length]?.()}\n\n`;
  return text;
}

function tableOf(rows: number): string {
  const row = (at: number): string =>
    `| INV-${at} | ${WORDS[at % WORDS.length]} supplies | 2027-01-02 | $${at},250.00 |`;
  return [
    '| Invoice | Supplier | Date | Amount |',
    '| --- | --- | --- | ---: |',
    ...Array.from({ length: rows }, (_, at) => row(at)),
  ].join('\n');
}

async function compareLint({ folder, env, report }: Context): Promise<void> {
  const [small, large] = [markdownOf(100_000), markdownOf(1_000_000)];
  mkdirSync(join(folder, 'styles', 'Brand'), { recursive: true });
  for (const [name, content] of Object.entries({
    'small.md': small,
    'large.md': large,
    'rules.yaml': `defaults: false\nterms: ${JSON.stringify(TERMS)}`,
    '.vale.ini': 'StylesPath = styles\n[*.md]\nBasedOnStyles = Brand',
    'styles/Brand/Terms.yml': `extends: existence\nmessage: "%s"\nlevel: warning\nignorecase: true\ntokens: ${JSON.stringify(TERMS)}`,
  })) {
    writeFileSync(join(folder, name), content);
  }
  const linesFrom = (command: string, ...args: string[]): number =>
    spawnSync(command, args, { cwd: folder, env, encoding: 'utf8', maxBuffer: 1e8 }).stdout.split('\n').length - 1;
  const found = { vale: 0, ours: 0 };
  const vale = async (file: string, runs: number): Promise<{ name: string; ms: number }> => {
    const run = (): unknown => Object.assign(found, { vale: linesFrom(requireProgram('vale'), '--output=line', file) });
    const time = median(await timeEach(runs, run, 0));
    if (found.vale !== found.ours)
      throw new Error(`Vale found ${found.vale} terms in ${file}, and we found ${found.ours}.`);
    return { name: 'Vale', ms: time };
  };

  const mcp = await startMcp(commandPath(), env);
  const lint = async (input: object): Promise<void> => {
    found.ours = (await mcp.call<{ total: number }>('frame_brand_lint', { text: small, ...input })).total;
  };
  const strict = median(await timeEach(20, () => lint({ mode: 'strict' }), 5));
  const warm = median(await timeEach(20, () => lint({ rules_path: join(folder, 'rules.yaml') }), 5));
  await mcp.close();
  report(faster('Lint 100 KB through MCP, 200 terms', warm, await vale('small.md', 5), 15));
  report({ work: 'Lint 100 KB through MCP, built-in strict rules', ours: ms(strict) });

  const command = (): unknown =>
    Object.assign(found, {
      ours: linesFrom(process.execPath, commandPath(), 'lint', '--rules', 'rules.yaml', 'large.md'),
    });
  const whole = median(await timeEach(5, command));
  report(faster('Lint 1 MB, whole command, 200 terms', whole, await vale('large.md', 1), 17));
}

async function comparePdf({ folder, env, report }: Context): Promise<void> {
  const draft = (length: number, seed: number): object => ({
    template: 'brief',
    title: 'Quarterly review',
    markdown: markdownOf(length, seed),
  });
  const [onePage, twentyPages] = [1_500, 47_500];
  let pages = 0;
  const generate = async (mcp: McpProcess, input: object): Promise<void> => {
    ({ pages } = await mcp.call<{ pages: number }>('frame_pdf_generate', {
      ...input,
      output_path: join(folder, `${crypto.randomUUID()}.pdf`),
    }));
  };
  const preview = async (mcp: McpProcess, input: object): Promise<string> =>
    (await mcp.call<{ path: string }>('frame_pdf_preview_html', input)).path;
  const launch = (): Promise<Browser> =>
    chromium.launch({ executablePath: requireProgram('chromium', 'google-chrome') });
  // The same HTML, with the tags, bookmarks and page numbers that our PDFs have.
  const print = async (page: Page, html: string): Promise<void> => {
    await page.setContent(html);
    const footer = { displayHeaderFooter: true, footerTemplate: '<span class="pageNumber"></span>' };
    await page.pdf({
      path: join(folder, 'chromium.pdf'),
      preferCSSPageSize: true,
      printBackground: true,
      tagged: true,
      outline: true,
      ...footer,
    });
  };

  const mcp = await startMcp(commandPath(), env);
  const warm = median(await timeEach(20, (run) => generate(mcp, draft(onePage, run + 1)), 20));
  const warmPages = pages;
  const previewTime = median(await timeEach(10, (run) => preview(mcp, draft(twentyPages, run + 1))));
  const table = (rows: number): object => ({ template: 'brief', title: 'Ledger', markdown: tableOf(rows) });
  const shortTable = median(await timeEach(3, () => generate(mcp, table(500))));
  const longTable = median(await timeEach(3, () => generate(mcp, table(5_000))));
  const tableHtml = readFileSync(await preview(mcp, table(5_000)), 'utf8');
  const shortHtml = readFileSync(await preview(mcp, draft(onePage, 1)), 'utf8');
  const longHtml = readFileSync(await preview(mcp, draft(twentyPages, 1)), 'utf8');
  await mcp.close();

  const browser = await launch();
  const page = await browser.newPage();
  const chromiumWarm = median(await timeEach(10, () => print(page, shortHtml), 3));
  const chromiumTable = median(await timeEach(3, () => print(page, tableHtml), 0));
  await browser.close();
  report(faster('PDF of a 5,000-row table', longTable, { name: 'Chromium', ms: chromiumTable }, 1));
  report(faster('PDF of a 5,000-row table', longTable, { name: 'ten of 500 rows', ms: shortTable * 10 }, 1));
  report(faster(`PDF of ${warmPages} page, warm`, warm, { name: 'Chromium', ms: chromiumWarm }, 2.2));

  const [firsts, chromiumFirsts]: [number[], number[]] = [[], []];
  for (let run = 0; run < 3; run++) {
    const fresh = await startMcp(commandPath(), env);
    firsts.push(...(await timeEach(1, () => generate(fresh, draft(twentyPages, 1)), 0)));
    await fresh.close();
    const start = performance.now();
    const cold = await launch();
    await print(await cold.newPage(), longHtml);
    chromiumFirsts.push(performance.now() - start);
    await cold.close();
  }
  const first = median(firsts);
  report(faster(`PDF of ${pages} pages, first call`, first, { name: 'Chromium', ms: median(chromiumFirsts) }, 1));
  report(faster(`HTML preview of ${pages} pages`, previewTime, { name: 'that PDF', ms: first }, 10));
}

const suite: Suite = async ({ folder, report }) => {
  const context = { folder, report, env: { FRAME_HOME: join(folder, 'data'), FRAME_EMBEDDINGS: 'off', HOME: folder } };
  await compareLint(context);
  await comparePdf(context);
};

export default suite;
