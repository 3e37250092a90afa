import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { launchChromium } from '../support/chromium.ts';
import { startService } from '../support/mcp.ts';
import { median, ms, percentile, type Row, type Suite } from '../support/measure.ts';

const RUNS = 9;
const KEYSTROKES = 40;
const HIDDEN_MS = 4_500;
const WORDS =
  'shop payout bank lease notice review vendor budget launch survey region support statement plan fee'.split(' ');

/** What a new tab costs by itself, which shows how busy the machine is. */
const BARE_PAGE = 'data:text/html,<p class="figures"><strong>1</strong>';

type App = Awaited<ReturnType<typeof startService>>;

const sentence = (seed: number): string =>
  `The ${Array.from({ length: 11 }, (_, at) => WORDS[(seed * (at + 3) + at * at) % WORDS.length]).join(' ')} was agreed in week ${seed}.`;

async function post<Reply>({ url }: App, path: string, body: object): Promise<Reply> {
  const response = await fetch(`${url}api/${path}`, { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.json();
}

async function appWith(memories: number, folder: string): Promise<App> {
  const path = join(folder, `${memories}.jsonl`);
  writeFileSync(path, Array.from({ length: memories }, (_, n) => JSON.stringify({ content: sentence(n) })).join('\n'));
  const app = await startService(['ui'], {
    HOME: folder,
    FRAME_HOME: join(folder, `data-${memories}`),
    FRAME_EMBEDDINGS: 'off',
  });
  await post(app, 'transfer/import', { path, domain: '', textColumn: '' });
  await post(app, 'window/preferences', { setUp: true });
  // Home lists recent calls.
  for (const query of WORDS) await post(app, 'diagnostics/try', { tool: 'brain_recall', input: { query } });
  return app;
}

/** Source for the page: its clock once the condition holds and the frame that shows it has been drawn. */
const whenDrawn = (condition: string): string => `new Promise((resolve) => {
  const check = () => (${condition}) ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(check);
  requestAnimationFrame(check);
})`;

/** From the start of navigation, with an empty cache. */
async function loadTime(browser: Browser, url: string): Promise<number> {
  const page = await browser.newPage();
  await page.addInitScript(
    `window.usable = ${whenDrawn(`/\\d/.test(document.querySelector('.figures strong')?.textContent)`)}`,
  );
  await page.goto(url);
  return page.evaluate<number>('window.usable').finally(() => page.close());
}

/** From opening the Memory page, through its first page of rows, to a second one. */
async function browseTime(page: Page, url: string): Promise<number> {
  await page.goto('about:blank');
  await page.goto(`${url}#/personas`);
  await page.getByText('Built-in personas').waitFor();
  return page.evaluate(`(async () => {
    const start = performance.now();
    location.hash = '#/memory';
    await ${whenDrawn(`document.querySelector('.memory')`)};
    document.querySelector('.show-more button').click();
    return (await ${whenDrawn(`document.querySelectorAll('.memory').length === 100`)}) - start;
  })()`);
}

async function typing(page: Page, app: App): Promise<Row> {
  const section = (n: number): string =>
    `## Part ${n}\n\n${Array.from({ length: 10 }, (_, at) => sentence(n * 10 + at)).join(' ')}`;
  const draft = {
    template: 'brief',
    title: 'Five pages',
    markdown: Array.from({ length: 15 }, (_, n) => section(n)).join('\n\n'),
  };
  await post(app, 'brand/keep', { id: 'sample', draft, writer: 'bench', base: 0 });
  const { total } = await post<{ total: number }>(app, 'brand/pages', { id: 'sample', draft, first: 1, tab: 'bench' });
  await page.goto(`${app.url}#/preview`);
  await page.frameLocator('iframe').getByText('Part 14').waitFor();
  await page.getByLabel('Markdown').press('Control+End');
  await page.evaluate(`addEventListener('keydown', (event) => { window.pressed = event.timeStamp; }, true)`);

  const times: number[] = [];
  for (let typed = 'z'; typed.length <= KEYSTROKES; typed += 'z') {
    const shown = whenDrawn(`document.querySelector('iframe').contentDocument.body.textContent.includes('${typed}')`);
    await page.evaluate(`void (window.took = ${shown}.then((at) => at - window.pressed))`);
    await page.keyboard.press('z');
    times.push(await page.evaluate('window.took'));
  }
  const ours = `${ms(median(times))}, p95 ${ms(percentile(times, 0.95))}`;
  return { work: `Keystroke to redrawn preview, ${total} pages`, ours, target: '100 ms', met: median(times) <= 100 };
}

/** Headless Chromium never hides a page, so each is told that it is hidden in the way that a browser would tell it. */
async function hiddenRequests(browser: Browser, url: string): Promise<Row> {
  const context = await browser.newContext();
  for (const route of ['home', 'memory', 'preview', 'design', 'personas', 'diagnostics?tab=tools']) {
    await (await context.newPage()).goto(`${url}#/${route}`);
  }
  let requests = 0;
  context.on('request', () => requests++);
  async function countFor(waitMs: number): Promise<number> {
    requests = 0;
    await new Promise((resolve) => setTimeout(resolve, waitMs));
    return requests;
  }
  const visible = await countFor(HIDDEN_MS);
  for (const page of context.pages()) {
    await page.evaluate(`Object.defineProperty(document, 'visibilityState', { value: 'hidden' });
      document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))`);
  }
  await countFor(200);
  const hidden = await countFor(HIDDEN_MS);
  await context.close();
  const work = `Requests of six hidden windows in ${HIDDEN_MS / 1000} s`;
  return { work, ours: String(hidden), beside: `${visible} when visible`, target: '0', met: hidden === 0 };
}

const suite: Suite = async ({ folder, report }) => {
  const [small, large] = [await appWith(100, folder), await appWith(100_000, folder)];
  const browser = await launchChromium();
  try {
    const [loads, bare]: [number[], number[]] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      loads.push(await loadTime(browser, large.url));
      bare.push(await loadTime(browser, BARE_PAGE));
    }
    report({
      work: 'Load to a usable Home, 100,000 memories',
      ours: `${ms(median(loads))}, first ${ms(loads[0] ?? 0)}`,
      beside: `a page of one digit ${ms(median(bare))}`,
      target: '500 ms',
      met: median(loads) <= 500,
    });

    const page = await browser.newPage();
    const [few, many]: [number[], number[]] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      few.push(await browseTime(page, small.url));
      many.push(await browseTime(page, large.url));
    }
    const ratio = median(many) / median(few);
    const beside = `100 memories ${ms(median(few))}: ${ratio.toFixed(2)}x`;
    report({
      work: 'Browse two pages of 100,000 memories',
      ours: ms(median(many)),
      beside,
      target: 'within 1.2x',
      met: ratio <= 1.2,
    });

    report(await typing(page, small));
    await page.close();
    report(await hiddenRequests(browser, small.url));
  } finally {
    await browser.close();
    await Promise.all([small.stop(), large.stop()]);
  }
};

export default suite;
