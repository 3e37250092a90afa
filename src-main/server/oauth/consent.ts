import { type Context, Hono } from 'hono';
import { getCookie } from 'hono/cookie';
import type { Interaction, InteractionResults, default as Provider } from 'oidc-provider';
import { AppError } from '../../base/errors.ts';
import { readInvitation } from '../../base/invitation.ts';
import { reportError } from '../../base/log.ts';
import { isLoopback } from '../../base/network.ts';
import { bodyOf, SMALL_BODY_BYTES } from '../body.ts';
import type { Holder } from '../connections.ts';
import type { Env, GateParts } from '../gate.ts';
import { consentPage, failurePage, pageResponse } from '../pages.ts';
import { statusOf } from '../refusals.ts';
import { GOOGLE_RETURN, GoogleSignIn } from './google.ts';
import { OAUTH_SCOPE, ownResource } from './resource.ts';

/** An app's request, which the library has checked and which waits for a person's answer. */
type Asked = {
  interaction: Interaction;
  clientId: string;
  name: string;
  returns_to: string;
  resources: string[];
  company?: string;
};

const expired = (): AppError =>
  new AppError('request.expired', 'This page has expired, or was opened in another browser.', 'Connect again.');

/** An app's own scheme may carry any host's name, so only the scheme says where it leads. */
function destinationOf(redirectUri: string): string {
  const { protocol, host, hostname } = new URL(redirectUri);
  if (protocol === 'https:') return host;
  return protocol === 'http:' && isLoopback(hostname)
    ? 'a program on the same computer'
    : `the app that opens ${protocol}// links`;
}

/** The page between an app's request and any redirect, whether to Google or back to the app. */
export function consentRoutes(parts: GateParts, protocol: () => Promise<Provider>): Hono<Env> {
  const { store, access, settings, fetch, ownAddresses, log } = parts;
  const issuer = (): string => ownAddresses()[0];
  const google = settings.webSignIn && new GoogleSignIn(settings.webSignIn, fetch, issuer);

  async function asked(uid: string | undefined): Promise<Asked> {
    const provider = await protocol();
    const interaction = uid ? await provider.Interaction.find(uid) : undefined;
    const client = interaction && (await provider.Client.find(String(interaction.params.client_id)));
    if (!interaction || !client) throw expired();
    const resources = [interaction.params.resource].flat() as string[];
    return {
      interaction,
      clientId: client.clientId,
      name: String(client.clientName),
      returns_to: destinationOf(String(interaction.params.redirect_uri)),
      resources,
      company: ownResource(String(resources[0]), ownAddresses())?.company,
    };
  }

  /** The library's cookie shows that the request began in this browser, and not in that of whoever sent a link. */
  const askedHere = (c: Context<Env>): Promise<Asked> =>
    asked(getCookie(c, '_interaction') === c.req.param('uid') ? c.req.param('uid') : undefined);

  function ask({ interaction, name, returns_to }: Asked, problem?: AppError): Response {
    const page = consentPage({
      app: name,
      returnsTo: returns_to,
      server: new URL(issuer()).host,
      action: `${issuer()}/consent/${interaction.uid}`,
      offersGoogle: google !== undefined,
      problem: problem?.message,
    });
    return pageResponse(page, problem ? (statusOf(problem) < 500 ? 403 : 503) : 200);
  }

  /** A wrong key or account leaves the page open for another try. */
  const orAskAgain = (request: Asked, answer: () => Promise<Response>): Promise<Response> =>
    answer().catch((error: unknown) => ask(request, reportError(error, log)));

  async function finish(c: Context, { interaction }: Asked, result: InteractionResults): Promise<Response> {
    interaction.result = result;
    await interaction.persist();
    return c.redirect(interaction.returnTo, 303);
  }

  async function allow(c: Context<Env>, request: Asked, holder: Holder): Promise<Response> {
    const { clientId, name, returns_to, resources } = request;
    c.set('principal', holder);
    const id = await store.connections.open(holder, { name, returns_to });
    const grant = new (await protocol()).Grant({ accountId: id, clientId });
    grant.jti = id;
    for (const resource of resources) grant.addResourceScope(resource, OAUTH_SCOPE);
    await grant.save();
    await store.oauth.keep('Client', clientId);
    return finish(c, request, { login: { accountId: id }, consent: { grantId: id } });
  }

  return new Hono<Env>()
    .get('/consent/:uid', async (c) => ask(await askedHere(c)))
    .post('/consent/:uid', async (c) => {
      if (c.req.header('origin') !== new URL(issuer()).origin) {
        throw new AppError('access.origin', 'That answer came from another site.', 'Connect again.');
      }
      const request = await askedHere(c);
      const form = new URLSearchParams(String(await bodyOf(c.env.incoming, SMALL_BODY_BYTES)));
      return orAskAgain(request, async () => {
        if (form.get('choice') === 'key') {
          const pasted = form.get('key')?.trim() ?? '';
          return allow(c, request, await access.key(readInvitation(pasted)?.key ?? pasted, request.company));
        }
        if (form.get('choice') !== 'google' || !google) return finish(c, request, { error: 'access_denied' });
        const domain = await store.companies.signInDomain(request.company);
        return c.redirect(await google.begin(c, request.interaction.uid, domain), 303);
      });
    })
    .get(GOOGLE_RETURN, async (c) => {
      const pending = google?.take(c);
      if (!google || !pending) throw expired();
      const request = await asked(pending.uid);
      return orAskAgain(request, async () => {
        const identity = await google.identify(c, pending);
        const member = await access.admit(identity, request.company);
        return allow(c, request, { ...member, googleDomain: identity.domain });
      });
    })
    .onError((error) => {
      const reported = reportError(error, log);
      return pageResponse(failurePage(reported.message), statusOf(reported));
    });
}
