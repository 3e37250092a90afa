import { readFile } from 'node:fs/promises';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { getMimeType } from 'hono/utils/mime';
import { AppError } from '../base/errors.ts';
import { reportError } from '../base/log.ts';
import { packagePath } from '../base/paths.ts';
import { panelApi } from './api.ts';
import type { Panel } from './panel.ts';
import { inWindowWords } from './wording.ts';

export type Handler = (request: Request) => Response | Promise<Response>;

const MAX_BODY_BYTES = 16_000_000;

const NOTHING = "default-src 'none'; base-uri 'none'; form-action 'none'";
const WINDOW_POLICY = `${NOTHING}; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; frame-src 'self'; frame-ancestors 'none'`;
/** A branded document brings its own styles and fonts. It may run nothing and fetch nothing. */
const DOCUMENT_POLICY = `${NOTHING}; style-src 'unsafe-inline'; img-src data:; font-src data:; frame-ancestors 'self'; sandbox allow-same-origin`;

async function builtFile(name: string, cacheControl: string): Promise<Response> {
  const headers = { 'content-type': getMimeType(name) ?? 'application/octet-stream', 'cache-control': cacheControl };
  return new Response(await readFile(packagePath('dist', 'renderer', name)), { headers });
}

/** The whole window, as Electron and `frame-mcp ui` both serve it. */
export function createHandler(panel: Panel): Handler {
  const tooLarge = (): never => {
    throw new AppError('request.too-large', 'That is more than 16 MB.', 'Use a smaller file, or a part of the text.');
  };
  return new Hono()
    .use(async (c, next) => {
      await next();
      const { headers } = c.res;
      headers.set('content-security-policy', c.req.path === '/document.html' ? DOCUMENT_POLICY : WINDOW_POLICY);
      headers.set('x-content-type-options', 'nosniff');
      headers.set('referrer-policy', 'same-origin');
      if (!headers.has('cache-control')) headers.set('cache-control', 'no-store');
    })
    .use(bodyLimit({ maxSize: MAX_BODY_BYTES, onError: tooLarge }))
    .route('/api', panelApi(panel))
    .get('/', () => builtFile('index.html', 'no-store'))
    .get('/assets/:name{[\\w-]+\\.\\w+}', (c) =>
      builtFile(`assets/${c.req.param('name')}`, 'max-age=31536000, immutable'),
    )
    .get('/document.html', (c) => c.html('<!doctype html><title>Document</title>'))
    .onError((error, c) => c.json({ error: inWindowWords(reportError(error, panel.host.log)) }, 400)).fetch;
}
