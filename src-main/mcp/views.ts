// MCP Apps. A client that declares the extension reads a page from a `ui://` address, draws it beside a tool's result,
// and passes the page's tool calls on to us.
import { readFile } from 'node:fs/promises';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  type ClientCapabilities,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  McpError,
  ReadResourceRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { packagePath } from '../base/paths.ts';
import { VIEW_NAMES, type ViewName } from '../base/tool.ts';
import type { ListedTool, Listing } from './listing.ts';

const EXTENSION = 'io.modelcontextprotocol/ui';
const MIME_TYPE = 'text/html;profile=mcp-app';
const RESOURCE_NOT_FOUND = -32002;

/** Without `csp`, a page gets the default policy, which allows no network. The clipboard is for a shared link. */
const PAGE_META = { ui: { prefersBorder: true, permissions: { clipboardWrite: {} } } };

export const viewPath = (file: string): string => packagePath('dist', 'views', file);

/** Saved chats hold these addresses, so they must not change. */
const uriOf = (view: ViewName): string => `ui://frame/${view}.html`;

export function declaresViews(capabilities?: ClientCapabilities): boolean {
  const { mimeTypes } = (capabilities?.extensions?.[EXTENSION] ?? {}) as { mimeTypes?: unknown };
  return Array.isArray(mimeTypes) && mimeTypes.includes(MIME_TYPE);
}

export function toolsWithViews({ tools, viewOf, viewTools }: Listing): ListedTool[] {
  return [
    ...tools.map((tool) => {
      const view = viewOf[tool.name];
      return view ? { ...tool, _meta: { ui: { resourceUri: uriOf(view) } } } : tool;
    }),
    ...viewTools.map((tool) => ({ ...tool, _meta: { ui: { visibility: ['app'] } } })),
  ];
}

async function pageOf(view: ViewName): Promise<string> {
  const [styles, script] = await Promise.all(['views.css', 'views.js'].map((file) => readFile(viewPath(file), 'utf8')));
  return `<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Frame Companion</title><style>${styles}</style></head>
<body><main id="root" data-view="${view}"></main><script>${script}</script></body>
</html>`;
}

/** `offered` is asked at each request, because it depends on the client. */
export function serveViews(server: Server, offered: () => ViewName[]): void {
  const views = (): ViewName[] => VIEW_NAMES.filter((view) => offered().includes(view));
  const resourceOf = (view: ViewName) => ({ uri: uriOf(view), mimeType: MIME_TYPE, _meta: PAGE_META });

  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
  server.setRequestHandler(ListResourcesRequestSchema, () => ({
    resources: views().map((view) => ({ ...resourceOf(view), name: `${view} view` })),
  }));
  server.setRequestHandler(ReadResourceRequestSchema, async ({ params: { uri } }) => {
    const view = views().find((candidate) => uriOf(candidate) === uri);
    if (!view) throw new McpError(RESOURCE_NOT_FOUND, `There is no resource at "${uri.slice(0, 80)}".`);
    return { contents: [{ ...resourceOf(view), text: await pageOf(view) }] };
  });
}
