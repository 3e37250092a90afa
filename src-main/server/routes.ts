import { type Context, Hono } from 'hono';
import { routePath } from 'hono/route';
import { tryDecode } from 'hono/utils/url';
import * as z from 'zod';
import { AppError, messageOf } from '../base/errors.ts';
import { parseJson } from '../base/json.ts';
import { reportError } from '../base/log.ts';
import { teamChange, teamOverview } from '../base/team.ts';
import type { Delivery } from '../base/tool.ts';
import { VERSION } from '../base/version.ts';
import { bodyOf, SMALL_BODY_BYTES } from './body.ts';
import { addressUsed, bearerOf, type Env, type GateParts, gates } from './gate.ts';
import { answerMcp, type ServedTools } from './mcp-endpoint.ts';
import { RESOURCE_METADATA } from './oauth/resource.ts';
import { oauthRoutes } from './oauth/routes.ts';
import { joinPage, pageResponse } from './pages.ts';
import { refusal } from './refusals.ts';
import { requireScope } from './scopes.ts';
import { MAX_FILE_BYTES } from './shared-files.ts';
import { Team } from './team.ts';

export const MAX_MESSAGE_BYTES = 8_000_000;
const STALLED_DOWNLOAD_MS = 30_000;
const NO_STORE = { 'cache-control': 'no-store' };

type RouteParts = GateParts & { tools: ServedTools };

function clientOf(c: Context): string {
  const name = tryDecode(c.req.header('x-frame-client') ?? '', decodeURIComponent);
  return name.replace(/\p{Cc}/gu, '').slice(0, 80) || 'unknown';
}

function deliveryOf(c: Context): Delivery | undefined {
  const [, key, writtenAt] = /^([\da-f-]{36})(?: (\d{1,15}))?$/.exec(c.req.header('x-frame-delivery') ?? '') ?? [];
  return key ? { key, writtenAt: writtenAt ? Number(writtenAt) : undefined } : undefined;
}

function refuseMethod(): never {
  throw new AppError('request.method', 'This server keeps no MCP sessions and no event streams.', 'Use POST.');
}

function routes(parts: RouteParts): Hono<Env> {
  const { store, tools, settings, ownAddresses, log } = parts;
  const { companies, files, sessions } = store;
  const { authenticated, inPerson } = gates(parts);
  const app = new Hono<Env>();

  app.get('/', (c) => {
    if (c.req.header('accept')?.includes('text/event-stream')) refuseMethod();
    return c.text(
      'This is a Frame Companion brain. Give its address to the app, or to Claude as a custom connector.\n',
    );
  });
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
    if (mayOpenSession) return c.json({ session: await sessions.open(id) }, 200, NO_STORE);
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

  // People give a connector the server's bare address, so MCP answers there too.
  app.on('POST', ['/', '/mcp/:company?'], authenticated, async (c) => {
    const caller = {
      ...c.var.principal,
      client: c.var.principal.app ?? clientOf(c),
      timeZone: c.req.header('x-frame-time-zone'),
      delivery: deliveryOf(c),
    };
    const answer = await answerMcp(c.req.raw, await bodyOf(c.env.incoming, MAX_MESSAGE_BYTES), tools, caller);
    c.set('mcp', answer);
    return answer.response;
  });
  app.all('/mcp/:company?', refuseMethod);

  app.get('/team', inPerson, async (c) => {
    // Parsing leaves out every column that the page has no need of.
    return c.json(teamOverview.parse(await new Team(store, settings, c.var.principal).overview()), 200, NO_STORE);
  });
  app.post('/team', inPerson, async (c) => {
    const { data, error } = teamChange.safeParse(parseJson(String(await bodyOf(c.env.incoming, SMALL_BODY_BYTES))));
    if (error) throw new AppError('request.invalid', z.prettifyError(error), 'Nothing was changed. Correct it.');
    const changed = await new Team(store, settings, c.var.principal).change(data);
    const { company, account } = c.var.principal;
    log('team.changed', { company, account, change: data.change });
    return c.json(changed, 200, NO_STORE);
  });
  app.get('/join/:company{[\\w-]+}', (c) =>
    pageResponse(joinPage(`${ownAddresses()[0]}/mcp/${c.req.param('company')}`)),
  );

  app.post('/files', inPerson, async (c) => {
    requireScope(c.var.principal, 'write', 'Sharing a PDF');
    const pdf = await bodyOf(c.env.incoming, MAX_FILE_BYTES);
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
  app.delete('/files/:id', inPerson, async (c) => {
    await files.withdraw(c.var.principal, c.req.param('id'));
    return c.json({ revoked: true });
  });
  return app;
}

/** The whole HTTP interface. It also answers under the public URL's path, for proxies that pass that on. */
export function createApp(parts: RouteParts): Hono<Env> {
  const { settings, ownAddresses, log } = parts;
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
  const oauth = oauthRoutes(parts);
  const served = routes(parts).route('/', oauth.served);
  for (const base of new Set(['/', new URL(settings.publicUrl ?? 'http://localhost').pathname]))
    app.route(base, served);
  app.route('/', oauth.atRoot);
  app.notFound(() =>
    refusal(new AppError('request.not-found', 'There is nothing at this address.', 'MCP is at /mcp/<companyId>.')),
  );
  app.onError((error, c) => {
    const cutOff = new AppError('request.cut-off', 'The connection closed during the request.', 'Send it again.');
    const endpoint = /\/mcp(\/[\w-]{1,64})?$/.exec(c.req.path)?.[0] ?? '';
    const metadata = addressUsed(c, ownAddresses()) + RESOURCE_METADATA + endpoint;
    return refusal(c.env.incoming.readableAborted ? cutOff : reportError(error, log), metadata);
  });
  return app;
}
