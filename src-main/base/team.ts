// What the Team page and the server agree on: one overview, and the changes that may be asked for.

import * as z from 'zod';

const scope = z.enum(['read', 'write', 'admin']);
const name = z.string().trim().max(320);

const administered = z.object({
  members: z.array(z.object({ email: z.string(), scope, status: z.enum(['active', 'blocked', 'not signed in yet']) })),
  keys: z.array(z.object({ id: z.string(), account: z.string(), scope, created_at: z.string(), own: z.boolean() })),
  domains: z.array(z.object({ domain: z.string(), accounts: z.array(z.string()) })),
  erasures: z.array(
    z.object({
      at: z.string(),
      account: z.string(),
      ids: z.array(z.string()),
      memories: z.number(),
      facts: z.number(),
      docs: z.number(),
    }),
  ),
});

/** An admin is given the whole company's apps and links, and anyone else their own. */
export const teamOverview = z.object({
  company: z.string(),
  account: z.string(),
  scope,
  public_url: z.string().optional(),
  /** The Workspace domain whose people may sign in, their usual scope, and whether they can in a browser too. */
  sign_in: z.object({ domain: z.string(), scope, on_the_web: z.boolean() }).optional(),
  apps: z.array(
    z.object({ id: z.string(), name: z.string(), returns_to: z.string(), account: z.string(), used_at: z.string() }),
  ),
  links: z.array(z.object({ id: z.string(), name: z.string(), created_by: z.string(), expires_at: z.string() })),
  admin: administered.optional(),
});

export const teamChange = z.discriminatedUnion('change', [
  z.object({ change: z.literal('member'), email: name, scope: scope.optional(), blocked: z.boolean().optional() }),
  z.object({ change: z.literal('create-key'), name, scope }),
  z.object({ change: z.literal('key-scope'), id: name, scope }),
  z.object({ change: z.literal('revoke-key'), id: name }),
  z.object({ change: z.literal('restrict-domain'), domain: name, accounts: z.array(name) }),
  z.object({ change: z.literal('open-domain'), domain: name }),
  z.object({ change: z.literal('disconnect-app'), id: name }),
  z.object({ change: z.literal('withdraw-link'), id: name }),
]);

/** `key` is a new key, which is never given again. */
export const teamChanged = z.object({ key: z.string().optional() });

export type TeamOverview = z.infer<typeof teamOverview>;
export type TeamChange = z.infer<typeof teamChange>;
export type TeamChanged = z.infer<typeof teamChanged>;
