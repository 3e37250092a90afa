import { hash } from 'node:crypto';
import { Hono } from 'hono';
import * as z from 'zod';
import { draftInput, type Warning } from '../../brand/document/draft.ts';
import type { Studio } from '../../brand/studio.ts';
import { displayName } from '../../clients/known-clients.ts';
import type { Origin } from '../../host/host.ts';
import { edit, newSheet, withEdit, withOpen } from '../desk.ts';
import type { Panel } from '../panel.ts';
import { json } from '../validate.ts';
import { WINDOW_CLIENT, windowCaller } from '../window-caller.ts';

const PAGES_AT_ONCE = 12;
const HEAD_END = '</style></head>';

type Saved = { path?: string; warnings?: Warning[]; more_warnings?: string };

const onSheet = z.object({ id: z.string(), draft: draftInput });

export const pngUrl = (bytes: Uint8Array): string => `data:image/png;base64,${Buffer.from(bytes).toString('base64')}`;

/** The styles hold the fonts, which are a hundred times the size of the text and seldom change. */
function stylesApart(html: string): { styles: string; body: string } {
  const end = html.lastIndexOf(HEAD_END);
  return {
    styles: html.slice(html.indexOf('<style>') + '<style>'.length, end),
    body: html.slice(end + HEAD_END.length),
  };
}

export function brandRoutes({ host, shell, jobs, kept: { desk } }: Panel) {
  const studio = async (): Promise<Studio> => (await host.group('brand')).studio;

  function originOf(id: string): Origin {
    const origin = host.origin(WINDOW_CLIENT);
    return { ...origin, cwd: desk.get().sheets.find((sheet) => sheet.id === id)?.from?.cwd ?? origin.cwd };
  }

  /** A tab that asks for pages no longer wants those that it asked for before, so that work is stopped. */
  const pagesWanted = new Map<string, AbortController>();
  function inPlaceOfLast(tab: string): AbortSignal {
    const wanted = new AbortController();
    pagesWanted.get(tab)?.abort();
    pagesWanted.set(tab, wanted);
    return wanted.signal;
  }

  return new Hono()
    .get('/desk', async (c) => {
      const { sheets, seenPreviewAt } = desk.get();
      const latest = await (await studio()).latestPreview();
      const isNew = latest !== undefined && latest.at !== seenPreviewAt;
      return c.json({
        open: sheets[0],
        others: sheets.slice(1).map(({ id, draft, fromOtherTab }) => ({ id, title: draft.title, fromOtherTab })),
        waiting: isNew ? { at: latest.at, title: latest.draft.title, client: displayName(latest.client) } : undefined,
      });
    })
    .post('/open', json(z.object({ id: z.string() })), async (c) => {
      const { id } = c.req.valid('json');
      const latest = id === 'latest' ? await (await studio()).latestPreview() : undefined;
      const current = desk.get();
      const sheet = latest
        ? newSheet(latest.draft, { client: displayName(latest.client), cwd: latest.cwd })
        : (current.sheets.find((other) => other.id === id) ?? newSheet({ template: 'brief', title: '', markdown: '' }));
      await desk.set(withOpen({ ...current, seenPreviewAt: latest?.at ?? current.seenPreviewAt }, sheet));
      return c.json({});
    })
    .post('/keep', json(edit), async (c) => {
      const kept = withEdit(desk.get(), c.req.valid('json'));
      await desk.set(kept.desk);
      return c.json({ revision: kept.revision, setAside: kept.setAside });
    })
    .post('/stamp', json(z.object({ inputs: z.array(z.string()) })), async (c) =>
      c.json({ stamp: hash('sha1', (await studio()).stamp(c.req.valid('json').inputs, windowCaller(host))) }),
    )
    .post('/preview', json(onSheet.extend({ knownStyles: z.string() })), async (c) => {
      const { id, draft, knownStyles } = c.req.valid('json');
      const { html, findings, warnings, inputs } = await (await studio()).preview(draft, host.caller(originOf(id)));
      const { styles, body } = stylesApart(html);
      const stylesHash = hash('sha1', styles);
      return c.json({
        body,
        findings,
        warnings,
        inputs,
        stylesHash,
        styles: stylesHash === knownStyles ? undefined : styles,
      });
    })
    .post('/pages', json(onSheet.extend({ first: z.int().min(1), tab: z.string() })), async (c) => {
      const { id, draft, first, tab } = c.req.valid('json');
      const signal = inPlaceOfLast(tab);
      const {
        bytes,
        pages: total,
        warnings,
      } = await (await studio()).pdf(draft, { ...host.caller(originOf(id)), signal });
      const pictures = await (await studio()).pictures(
        bytes,
        {
          first: Math.min(first, total),
          count: PAGES_AT_ONCE,
          scale: 2,
        },
        signal,
      );
      return c.json({ total, warnings, pages: pictures.map(({ png, ...page }) => ({ ...page, url: pngUrl(png) })) });
    })
    .post('/pdf', json(onSheet), async (c) => {
      const { id, draft } = c.req.valid('json');
      const name = `${draft.title.replace(/[^\p{L}\p{N}]+/gu, ' ').trim() || 'Document'}.pdf`;
      const output_path = await shell.pickPath?.('new-file', name);
      if (shell.pickPath && !output_path) return c.json<Saved>({});
      // The system's dialog has asked about the name as it was typed, but not about that name with .pdf added.
      const input = { ...draft, output_path, overwrite: /\.pdf$/i.test(output_path ?? '') };
      return c.json(
        await jobs.run('save', ({ signal }) => host.callAs(originOf(id), { signal })('frame_pdf_generate', input)),
      );
    })
    .get('/palette', async (c) => c.json(await (await studio()).tokens({}, windowCaller(host))));
}
