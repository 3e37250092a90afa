import { Hono } from 'hono';
import * as z from 'zod';
import { AppError, systemCode } from '../../base/errors.ts';
import type { DocPage, DocText } from '../../brain/docs/read.ts';
import type { CallTool, InputOf } from '../../host/call.ts';
import type { Panel } from '../panel.ts';
import { domainName, json } from '../validate.ts';
import { inBrain } from './brains.ts';

const DIFF_LIMIT_MS = 500;
const DOC_HITS = 50;

const oneDoc = inBrain.extend({ domain: domainName, path: z.string() });

async function wholeDoc(call: CallTool, which: InputOf<'brain_doc_read'>, cursor?: string): Promise<DocText> {
  const { next_cursor, ...doc } = await call('brain_doc_read', { ...which, cursor });
  if (!next_cursor) return doc;
  const rest = await wholeDoc(call, { ...which, revision: doc.revision }, next_cursor);
  return { ...doc, content: doc.content + rest.content };
}

/** `replaces` is the revision of the team's doc that the user has agreed to write over. */
async function copyDoc(from: CallTool, team: CallTool, which: { domain: string; path: string }, replaces = 0) {
  const { path, title, content } = await wholeDoc(from, which);
  try {
    await team('brain_doc_write', { domain: which.domain, path, title, content, expected_revision: replaces });
    return { outcome: 'copied' as const };
  } catch (error) {
    if (systemCode(error) !== 'doc.revision-conflict') throw error;
    const theirs = await wholeDoc(team, which);
    return {
      outcome: theirs.content === content ? ('present' as const) : ('differs' as const),
      revision: theirs.revision,
    };
  }
}

export function docRoutes({ brains, host }: Panel) {
  /** The page shows one brain's docs, so a private doc never stands in for the team's at the same path. */
  async function docsIn(brain: string): Promise<CallTool> {
    const call = await brains.callIn(brain);
    return (name, input) => call(name, { ...input, private: false });
  }
  return new Hono()
    .post('/list', json(inBrain.extend({ search: z.string(), cursor: z.string().optional() })), async (c) => {
      const { brain, search, cursor } = c.req.valid('json');
      const call = await docsIn(brain);
      if (!search) return c.json(await call('brain_doc_list', { cursor, domain: '*' }));
      const { results, next_cursor } = await call('brain_doc_search', {
        query: search,
        domain: '*',
        limit: DOC_HITS,
        cursor,
      });
      return c.json<DocPage>({ docs: results, next_cursor });
    })
    .post('/read', json(oneDoc.extend({ revision: z.number().optional(), changes: z.boolean() })), async (c) => {
      const { brain, changes, domain, path, revision } = c.req.valid('json');
      const call = await docsIn(brain);
      const doc = await wholeDoc(call, { domain, path, revision });
      const before =
        changes && doc.revision > 1 && (await wholeDoc(call, { domain, path, revision: doc.revision - 1 }));
      const options = { timeout: DIFF_LIMIT_MS };
      const patch = before
        ? (await import('diff')).createPatch(doc.path, before.content, doc.content, '', '', options)
        : undefined;
      const { incoming, outgoing } = await call('brain_doc_links', { domain, path });
      return c.json({ ...doc, patch, incoming, outgoing });
    })
    .post(
      '/write',
      json(oneDoc.extend({ title: z.string(), content: z.string(), expected_revision: z.int() })),
      async (c) => {
        const { brain, ...draft } = c.req.valid('json');
        const { path } = await (await docsIn(brain))('brain_doc_write', draft).catch((error: unknown) => {
          if (systemCode(error) !== 'doc.revision-conflict') throw error;
          throw draft.expected_revision === 0
            ? new AppError('doc.exists', 'There is already a doc of that name.', '')
            : new AppError(
                'doc.revision-conflict',
                'The doc was changed while you were editing it. Nothing was saved.',
                '',
              );
        });
        const { namedDomain } = await import('../../brain/tools/context.ts');
        return c.json({ path, domain: namedDomain(draft.domain, host.caller(await brains.origin(brain))) });
      },
    )
    .post('/move', json(oneDoc.extend({ to: z.string() })), async (c) => {
      const { brain, domain, path, to } = c.req.valid('json');
      return c.json(await (await docsIn(brain))('brain_doc_move', { domain, from: path, to }));
    })
    .post('/delete', json(oneDoc.extend({ recursive: z.boolean() })), async (c) => {
      const { brain, recursive, ...which } = c.req.valid('json');
      return c.json(await (await docsIn(brain))('brain_doc_delete', { ...which, ...(recursive && { recursive }) }));
    })
    .post('/copy', json(oneDoc.extend({ to: z.string(), replaces: z.int().optional() })), async (c) => {
      const { brain, to, replaces, ...which } = c.req.valid('json');
      return c.json(await copyDoc(await docsIn(brain), await docsIn(to), which, replaces));
    })
    .post('/open-link', json(z.object({ url: z.url({ protocol: /^https?$/ }) })), async (c) => {
      await host.openUrl(c.req.valid('json').url);
      return c.json({});
    });
}
