import { type Context, Hono } from 'hono';
import { routePath } from 'hono/route';
import { tryDecode } from 'hono/utils/url';
import { AppError, messageOf } from '../base/errors.ts';
import { type Log, reportError } from '../base/log.ts';
import { VERSION } from '../base/version.ts';
import { bearerOf, type Env, type GateParts, gate } from './gate.ts';
import { answerMcp, type ServedTools } from './mcp-endpoint.ts';
import { refusal } from './refusals.ts';
import { requireScope } from './scopes.ts';
import { MAX_FILE_BYTES } from './shared-files.ts';

export const MAX_MESSAGE_BYTES = 8_000_000;
const STALLED_DOWNLOAD_MS = 30_000;

type RouteParts = GateParts & { tools: ServedTools; log: Log };

/** Read from Node's own stream: Hono's body limit would build a web stream for every request. */
async function bodyOf({ env: { incoming } }: Context<Env>, maxBytes: number): Promise<Buffer> {
  const refuseOver = (bytes: number): void => {
    if (!(bytes > maxBytes)) return;
    const message = `The request is over this server's limit of ${maxBytes / 1e6} MB.`;
    throw new AppError('request.too-large', message, 'Nothing was done. Send it in smaller parts.');
  };
  refuseOver(Number(incoming.headers['content-length']));
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    refuseOver(size);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function clientOf(c: Context): string {
  const name = tryDecode(c.req.header('x-frame-client') ?? '', decodeURIComponent);
  return name.replace(/\p{Cc}/gu, '').slice(0, 80) || 'unknown';
}

function routes(parts: RouteParts): Hono<Env> {
  const { store, tools, settings } = parts;
  const { companies, files, sessions } = store;
  const authenticated = gate(parts);
  const app = new Hono<Env>();

  app.get('/', (c) => c.text('This is a Frame Companion brain. Give its address to your app as BRAIN_URL.\n'));
  app.get('/health', async (c) => {
    const reachable = await companies.find('health').then(
      () => true,
      () => false,
    );
    return reachable ? c.json({ status: 'ok' }) : c.json({ status: 'database-unavailable' }, 503);
  });
  app.get('/.well-known/frame-brain', async (c) => {
    const { signIn } = settings;
    const sign_in = signIn && {
      issuer: signIn.issuer,
      client_id: signIn.clientId,
      client_secret: signIn.clientSecret,
      domain: await companies.signInDomain(c.req.query('company')),
    };
    return c.json({ product: 'frame-companion', version: VERSION, sign_in });
  });
  app.get('/whoami', authenticated, (c) => {
    const { company, account, scope } = c.var.principal;
    return c.json({ company, account, scope });
  });

  app.post('/session', authenticated, async (c) => {
    const { id, mayOpenSession } = c.var.principal;
    if (mayOpenSession) return c.json({ session: await sessions.open(id) }, 200, { 'cache-control': 'no-store' });
    throw new AppError(
      'request.not-a-sign-in',
      'A key or a session cannot open a session.',
      'Send the ID token of a new sign-in.',
    );
  });
  // The session alone is enough, so that signing out works while Google is out of reach.
  app.delete('/session', async (c) => {
    await sessions.end(bearerOf(c) ?? '');
    return c.json({ revoked: true });
  });

  app.post('/mcp/:company?', authenticated, async (c) => {
    const caller = { ...c.var.principal, client: clientOf(c) };
    const answer = await answerMcp(c.req.raw, await bodyOf(c, MAX_MESSAGE_BYTES), tools, caller);
    c.set('mcp', answer);
    return answer.response;
  });
  app.all('/mcp/:company?', () => {
    throw new AppError('request.method', 'This server keeps no MCP sessions and no event streams.', 'Use POST.');
  });

  app.post('/files', authenticated, async (c) => {
    requireScope(c.var.principal, 'write', 'Sharing a PDF');
    const pdf = await bodyOf(c, MAX_FILE_BYTES);
    const { id, secret, expires_at } = await files.add(c.var.principal, c.req.query('name') ?? '', pdf);
    const path = `/files/${id}/${secret}`;
    if (settings.publicUrl) return c.json({ id, url: settings.publicUrl + path, expires_at });
    // A proxy hides the scheme, host and prefix that the caller used, so the caller can do better with `path`.
    return c.json({ id, url: new URL(c.req.url).origin + path, path, expires_at });
  });
  app.get('/files/:id/:secret', async (c) => {
    const { name, size, body } = await files.open(c.req.param('id'), c.req.param('secret'));
    c.env.outgoing.setTimeout(STALLED_DOWNLOAD_MS, () => c.env.outgoing.destroy());
    const encodedName = encodeURIComponent(name).replace(/['()]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
    return c.body(body, 200, {
      'content-length': String(size),
      'content-type': 'application/pdf',
      'content-disposition': `attachment; filename*=UTF-8''${encodedName}`,
      'cache-control': 'no-store',
      'x-content-type-options': 'nosniff',
      'x-robots-tag': 'noindex',
    });
  });
  app.delete('/files/:id', authenticated, async (c) => {
    requireScope(c.var.principal, 'write', 'Withdrawing a link');
    await files.revoke(c.var.principal.company, c.req.param('id'));
    return c.json({ revoked: true });
  });
  return app;
}

/** The whole HTTP interface. It also answers under the public URL's path, for proxies that pass that on. */
export function createApp(parts: RouteParts): Hono<Env> {
  const { settings, log } = parts;
  const app = new Hono<Env>({ strict: false });
  app.use(async (c, next) => {
    const start = performance.now();
    await next();
    // The route's pattern, never the path, which may hold a link's secret.
    const route = routePath(c);
    if (route.endsWith('/health') && c.res.ok) return;
    const { company, account } = c.var.principal ?? {};
    const { tool, error = c.error instanceof AppError ? c.error.code : undefined } = c.var.mcp ?? {};
    const cause = c.res.status === 503 && c.error?.cause ? messageOf(c.error.cause) : undefined;
    const ms = Math.round((performance.now() - start) * 10) / 10;
    log('request', { method: c.req.method, route, status: c.res.status, ms, company, account, tool, error, cause });
  });
  const served = routes(parts);
  for (const base of new Set(['/', new URL(settings.publicUrl ?? 'http://localhost').pathname]))
    app.route(base, served);
  // An MCP client tries OAuth after a 401, and shows its user this answer in place of the first.
  app.post('/register', (c) => {
    const error_description = 'This server has no OAuth. Send a valid key in the header "Authorization: Bearer KEY".';
    return c.json({ error: 'invalid_request', error_description }, 404);
  });
  app.notFound(() =>
    refusal(new AppError('request.not-found', 'There is nothing at this address.', 'MCP is at /mcp/<companyId>.')),
  );
  app.onError((error, c) => {
    const cutOff = new AppError('request.cut-off', 'The connection closed during the request.', 'Send it again.');
    return refusal(c.env.incoming.readableAborted ? cutOff : reportError(error, log));
  });
  return app;
}
