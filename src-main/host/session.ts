import { enabledGroups, mergeSettings, type Settings } from '../base/settings.ts';
import { brandSummary } from '../brand/summary.ts';
import { groupOf, listingOf } from '../mcp/catalog.ts';
import { createMcpServer, type McpServer } from '../mcp/server.ts';
import { personasSummary } from '../personas/summary.ts';
import type { Host, Origin } from './host.ts';

export type Session = { server: McpServer; banner: string };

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
  return `${toolCount} tools; brain: ${brain}; auth: ${auth}; brand: ${brandSummary(settings)}; personas: ${personasSummary(settings)}`;
}

/** One client's MCP server. Its tool list is fixed here, because clients ignore later changes. */
export function openSession(host: Host, origin: Omit<Origin, 'client'>): Session {
  // With damaged settings each call says so, and the client works again as soon as they are restored.
  const saved = host.savedSettings.ifSound();
  const settings = mergeSettings(saved ?? {}, origin.settings);
  const listing = listingOf(enabledGroups(settings));
  const server = createMcpServer({
    name: 'frame',
    listing,
    callTool(name, input, { client, ...extras }) {
      // The call log says what a model was given, and the pictures that a view reads never reach one.
      const logsReads = !listing.viewTools.some((tool) => tool.name === name);
      return host.run(name, input, { ...origin, client }, { ...extras, logsReads });
    },
    async promptText(name, input, { client }) {
      const group = groupOf('prompts', name);
      const prompt = group && (await host.group(group)).prompts?.find((candidate) => candidate.name === name);
      if (!prompt) throw new Error(`The catalog lists the prompt ${name}, which no group has.`);
      return prompt.text(input, host.caller({ ...origin, client }));
    },
    // Only the client's own address is kept: the saved one may change while the client is open.
    onClient: (client) => host.activity.sawClient(client, publicBrainUrl(origin.settings)),
  });
  const banner = saved ? bannerOf(listing.tools.length, settings) : `${host.savedSettings.path} is damaged`;
  return { server, banner };
}
