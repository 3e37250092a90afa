import type { Dispatcher } from 'undici';
import type { FindProxy, NetworkSettings } from './environment.ts';
import { lazy } from './lazy.ts';

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

export const isLoopback = (hostname: string): boolean => /^(localhost|127(\.\d+){3}|\[?::1\]?)$/.test(hostname);

type SendOptions = Pick<Dispatcher.RequestOptions, 'method' | 'headers' | 'body' | 'signal'>;

/** One bare HTTP request, with no redirects and no web streams, at a fraction of the cost of `fetch`. */
export type Send = (url: URL, options: SendOptions) => Promise<Dispatcher.ResponseData>;

/** Requests go through the proxy that variables name, or else the system's. Loopback is reached directly. */
export function createNetwork(settings: NetworkSettings, findProxy?: FindProxy): { fetch: Fetch; send: Send } {
  const { HTTP_PROXY: httpProxy = '', HTTPS_PROXY: httpsProxy = '', NO_PROXY: noProxy = '' } = settings;
  const load = lazy(async () => {
    const { Agent, EnvHttpProxyAgent, fetch, request } = await import('undici');
    const { trustedAuthorities } = await import('./http/authorities.ts');
    const { connectThrough } = await import('./http/tunnel.ts');
    const trust = lazy(async () => ({ secureContext: await trustedAuthorities(settings.NODE_EXTRA_CA_CERTS) }));
    const systemProxy = lazy(async () => findProxy ?? (await import('./http/system-proxy.ts')).systemProxy());
    const routeTo: FindProxy = async (url) => (isLoopback(url.hostname) ? 'DIRECT' : (await systemProxy())(url));
    const bySystem = new Agent({ connect: connectThrough(routeTo, trust) });
    const byVariables = lazy(async () => {
      const tls = await trust();
      return new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy, connect: tls, proxyTls: tls });
    });
    const hasVariables = Boolean(httpProxy || httpsProxy || noProxy);
    const dispatcherFor = (url: URL) => (hasVariables && !isLoopback(url.hostname) ? byVariables() : bySystem);
    return { fetch, request, dispatcherFor };
  });
  return {
    async fetch(url, init) {
      const { fetch, dispatcherFor } = await load();
      // undici's types repeat the standard ones under other names.
      return (await fetch(url, {
        ...(init as object),
        dispatcher: await dispatcherFor(new URL(url)),
      })) as unknown as Response;
    },
    async send(url, options) {
      const { request, dispatcherFor } = await load();
      return request(url, { ...options, dispatcher: await dispatcherFor(url) });
    },
  };
}

export const createFetch = (settings: NetworkSettings): Fetch => createNetwork(settings).fetch;
