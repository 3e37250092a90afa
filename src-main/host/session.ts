import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { enabledSurfaces, mergeSettings, type Settings } from '../base/settings.ts';
import { listingOf, surfaceOf } from './catalog.ts';
import type { Host, Origin } from './host.ts';
import { clientName, createMcpServer } from './mcp-server.ts';
import { brandSummary } from './summaries/brand.ts';
import { teamSummary } from './summaries/team.ts';

export type Session = { server: Server; banner: string };

/** A server's address without the credentials or query that it may have been given with. */
function publicBrainUrl({ BRAIN_URL }: Settings): string {
  if (!BRAIN_URL) return '';
  if (!URL.canParse(BRAIN_URL)) return 'an invalid BRAIN_URL';
  const { origin, pathname } = new URL(BRAIN_URL);
  return `${origin}${pathname}`.replace(/\/+$/, '');
}

function bannerOf(toolCount: number, settings: Settings): string {
  const remoteAuth = settings.brainUrlSaved ? 'saved key or Google sign-in' : 'Google sign-in';
  const auth = settings.BRAIN_API_KEY ? 'API key' : settings.BRAIN_URL ? remoteAuth : 'none needed';
  const brain = publicBrainUrl(settings) || 'local';
  return `${toolCount} tools; brain: ${brain}; auth: ${auth}; brand: ${brandSummary(settings)}; personas: ${teamSummary(settings)}`;
}

/** One client's MCP server. Its tool list is fixed here, because clients ignore later changes. */
export function openSession(host: Host, origin: Omit<Origin, 'client'>): Session {
  // With damaged settings each call says so, and the client works again as soon as they are restored.
  const saved = host.savedSettings.ifSound();
  const settings = mergeSettings(saved ?? {}, origin.settings);
  const listing = listingOf(enabledSurfaces(settings));
  const server = createMcpServer({
    name: 'frame',
    listing,
    callTool: (name, input, { client, ...extras }) => host.call(name, input, { ...origin, client }, extras),
    async promptText(name, input, { client }) {
      const surface = surfaceOf('prompts', name);
      const prompt = surface && (await host.surface(surface)).prompts?.find((candidate) => candidate.name === name);
      if (!prompt) throw new Error(`The catalog lists the prompt ${name}, which no surface has.`);
      return prompt.text(input, host.caller({ ...origin, client }));
    },
  });
  // Only the client's own address is kept: the saved one may change while the client is open.
  const seen = (): void => host.activity.sawClient(clientName(server), publicBrainUrl(origin.settings));
  // The SDK handles a notification ahead of a request that arrives with it, as a replayed handshake does.
  server.oninitialized = () => (server.getClientVersion() ? seen() : void setImmediate(seen));
  const banner = saved ? bannerOf(listing.tools.length, settings) : `${host.savedSettings.path} is damaged`;
  return { server, banner };
}
