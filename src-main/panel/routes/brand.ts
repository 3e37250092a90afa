import { hash } from 'node:crypto';
import { Hono } from 'hono';
import * as z from 'zod';
import { AppError } from '../../base/errors.ts';
import { draftInput, type Warning } from '../../brand/document/draft.ts';
import type { Studio } from '../../brand/studio.ts';
import { displayName } from '../../clients/known-clients.ts';
import type { Origin } from '../../host/host.ts';
import { edit, newSheet, titleOf, withEdit, withOpen } from '../desk.ts';
import type { Panel } from '../panel.ts';
import { stylesApart } from '../preview-parts.ts';
import { keepUpload } from '../uploads.ts';
import { json } from '../validate.ts';
import { WINDOW_CLIENT, windowCaller } from '../window-caller.ts';

const PAGES_AT_ONCE = 12;

type Saved = { path?: string; warnings?: Warning[]; more_warnings?: string };

const onSheet = z.object({ id: z.string(), draft: draftInput });

export const pngUrl = (bytes: Uint8Array): string => `data:image/png;base64,${Buffer.from(bytes).toString('base64')}`;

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
      const { sheets, seenPreviewAt = '' } = desk.get();
      const previews = (await (await studio()).previews.list())
        .filter((preview) => !sheets.some(({ id }) => id === preview.id))
        .map(({ id, at, client, draft }) => ({ id, at, client: displayName(client), title: titleOf(draft) }));
      return c.json({
        open: sheets[0],
        others: sheets.slice(1).map(({ id, draft, fromOtherTab }) => ({ id, title: titleOf(draft), fromOtherTab })),
        previews,
        waiting: previews.find(({ at }) => at > seenPreviewAt),
      });
    })
    .post('/open', json(z.object({ id: z.string() })), async (c) => {
      const { id } = c.req.valid('json');
      const preview = (await (await studio()).previews.list()).find((saved) => saved.id === id);
      const current = desk.get();
      const fresh = preview
        ? { ...newSheet(preview.draft, { client: displayName(preview.client), cwd: preview.cwd }), id }
        : newSheet({ template: 'brief', title: '', markdown: '' });
      const seenPreviewAt = preview && preview.at > (current.seenPreviewAt ?? '') ? preview.at : current.seenPreviewAt;
      await desk.set(withOpen({ ...current, seenPreviewAt }, current.sheets.find((sheet) => sheet.id === id) ?? fresh));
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
      const { html, title, findings, warnings, inputs } = await (await studio()).preview(
        draft,
        host.caller(originOf(id)),
      );
      return c.json({ ...stylesApart(html, knownStyles), title, findings, warnings, inputs });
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
      const title = draft.title.trim() || (await (await studio()).preview(draft, host.caller(originOf(id)))).title;
      if (!title)
        throw new AppError(
          'pdf.no-title',
          'Give the document a title first.',
          'Type one under Title, or start the text with “# ” and the title.',
        );
      const name = `${title.replace(/[^\p{L}\p{N}]+/gu, ' ').trim() || 'Document'}.pdf`;
      const output_path = await shell.pickPath?.('new-file', name);
      if (shell.pickPath && !output_path) return c.json<Saved>({});
      // The system's dialog has asked about the name as it was typed, but not about that name with .pdf added.
      const input = { ...draft, title, output_path, overwrite: /\.pdf$/i.test(output_path ?? '') };
      return c.json(
        await jobs.run('save', ({ signal }) => host.callAs(originOf(id), { signal })('frame_pdf_generate', input)),
      );
    })
    .post('/files/:name', async (c) =>
      c.json({ path: await keepUpload(host.home, c.req.param('name'), new Uint8Array(await c.req.arrayBuffer())) }),
    );
}
