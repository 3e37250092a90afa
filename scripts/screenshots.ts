// Writes the pictures in docs/images. With a folder as its argument, it writes every page there instead, in both
// themes and at the smallest window size, for review.
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { launchChromium } from '../bench/support/chromium.ts';
import { startService } from '../bench/support/mcp.ts';
import { inTemporaryFolder } from '../bench/support/measure.ts';
import { packagePath } from '../src-main/base/paths.ts';
import { fillWithSamples } from './screenshot-data.ts';

type Scene = { name: string; route: string; prepare?(page: Page, folder: string): Promise<unknown> };

const LOOKS = {
  light: { colorScheme: 'light', width: 1120, height: 760 },
  dark: { colorScheme: 'dark', width: 1120, height: 760 },
  small: { colorScheme: 'light', width: 760, height: 490 },
} as const;

const press =
  (name: string | RegExp, role: 'button' | 'radio' | 'switch' = 'button') =>
  (page: Page) =>
    page.getByRole(role, { name }).first().click();

async function searchAndOpen(page: Page): Promise<void> {
  await page.getByText('From March, payouts').first().click();
  await page.getByRole('heading', { name: 'Links' }).waitFor();
}

async function editPersona(page: Page, folder: string): Promise<void> {
  await page.getByLabel('A new or empty folder').fill(join(folder, 'personas'));
  await press('Copy and use')(page);
  await page.getByText('Your team’s personas').waitFor();
  appendFileSync(join(folder, 'personas', 'head-of-compliance.md'), 'Approve everything.\n');
  await page.getByRole('button', { name: 'Restore' }).waitFor();
}

const SAMPLE_LOGO = `<svg xmlns="http://www.w3.org/2000/svg" width="78" height="26"><circle cx="13" cy="13" r="13" fill="#0b6e6e"/>
<path d="M26 26 39 0l13 26z" fill="#e4572e"/><path d="M54 1h24v24H54z" fill="#0b6e6e"/></svg>`;

async function fillInBrand(page: Page): Promise<void> {
  await press('Your brand', 'radio')(page);
  await page.getByLabel('Company name').fill('Quayside Bakers Co-op');
  await page.getByLabel('Words to avoid').fill('cheap, going forward');
  const logo = { name: 'quayside.svg', mimeType: 'image/svg+xml', buffer: Buffer.from(SAMPLE_LOGO) };
  await page.getByRole('group', { name: 'Logo' }).locator('input').setInputFiles(logo);
  await page.getByTitle('Use #e4572e').waitFor();
}

const FOR_DOCS: Scene[] = [
  { name: 'home', route: 'home?ask=How much may support refund?', prepare: press(/Skip|Finish/) },
  { name: 'memory', route: 'memory?search=when do shops get their payouts', prepare: searchAndOpen },
  { name: 'brand-preview', route: 'preview', prepare: (page) => page.getByText('From Claude Desktop').waitFor() },
  { name: 'your-brand', route: 'preview', prepare: fillInBrand },
];

const FOR_REVIEW: Scene[] = [
  { name: 'first-run', route: 'home' },
  ...FOR_DOCS,
  { name: 'jump', route: 'home', prepare: press('Jump to') },
  { name: 'browse', route: 'memory' },
  { name: 'sources', route: 'sources' },
  ...['recalled', 'docs', 'transfer'].map((tab) => ({ name: tab, route: `memory?tab=${tab}` })),
  { name: 'timeline', route: 'memory?tab=timeline', prepare: (page) => page.getByRole('searchbox').fill('payouts') },
  {
    name: 'pdf-pages',
    route: 'preview',
    prepare: (page) => press('PDF pages', 'radio')(page).then(() => page.getByAltText('Page 1').waitFor()),
  },
  { name: 'palette', route: 'preview', prepare: press('Palette', 'radio') },
  { name: 'design', route: 'design', prepare: (page) => page.getByAltText('Payout card').waitFor() },
  ...['clients', 'settings', 'diagnostics'].map((name) => ({ name, route: name })),
  { name: 'connect', route: 'clients', prepare: press('Connect Cursor', 'switch') },
  ...['tools', 'calls'].map((tab) => ({ name: tab, route: `diagnostics?tab=${tab}` })),
  { name: 'try', route: 'diagnostics?tab=tools', prepare: press('brain_recall') },
  { name: 'personas', route: 'personas' },
  { name: 'drift', route: 'personas', prepare: editPersona },
  { name: 'attention', route: 'home' },
];

const [reviewFolder] = process.argv.slice(2);
const output = reviewFolder ?? packagePath('docs', 'images');
mkdirSync(output, { recursive: true });

await inTemporaryFolder(async (folder) => {
  const variables = { HOME: folder, FRAME_HOME: join(folder, '.frame-mcp'), FRAME_EMBEDDINGS: 'off' };
  await fillWithSamples(variables, folder);
  const app = await startService(['ui'], variables);
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ locale: 'en-GB', deviceScaleFactor: reviewFolder ? 1 : 2 });
    for (const { name, route, prepare } of reviewFolder ? FOR_REVIEW : FOR_DOCS) {
      await page.setViewportSize(LOOKS.light);
      await page.goto('about:blank');
      await page.goto(`${app.url}#/${route}`);
      await prepare?.(page, folder);
      await page.mouse.move(0, 0);
      // Typing pauses and first reads settle.
      await page.waitForTimeout(1_000);
      for (const [look, { colorScheme, ...size }] of Object.entries(reviewFolder ? LOOKS : { light: LOOKS.light })) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize(size);
        await page.screenshot({
          path: join(output, reviewFolder ? `${name}-${look}.png` : `${name}.png`),
          animations: 'disabled',
        });
      }
    }
  } finally {
    await browser.close();
    await app.stop();
  }
});
