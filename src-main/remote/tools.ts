import * as z from 'zod';
import { toolsNeeding } from '../base/tool.ts';
import type { KeptIn } from './secrets/storage.ts';

export type SignInReport = {
  signed_in: boolean;
  message: string;
  server?: string;
  method?: 'key' | 'google';
  account?: string;
  company?: string;
  scope?: string;
  /** When the current ID token ends. It is renewed without the user. */
  expires_at?: string;
  /** `environment` is a key that the client passes in `BRAIN_API_KEY`. */
  kept_in?: KeptIn | 'environment';
  /** The link of a sign-in that is waiting in the browser. */
  url?: string;
  revoked?: boolean;
};

export type Account = Record<'signIn' | 'whoami' | 'signOut', () => Promise<SignInReport>>;

/** There is no `account` with the local brain. */
const defineTool = toolsNeeding<{ account?: Account }>();

const LOCAL: SignInReport = {
  signed_in: false,
  message:
    'This is the local brain, which needs no sign-in. To join a team, enter the address of its server in the ' +
    'Frame Companion settings, or set BRAIN_URL, then call brain_auth.',
};

// Like every brain tool they take a domain, though a sign-in covers all of them.
const input = z.object({ domain: z.string().optional() });

export const signInTools = [
  defineTool({
    name: 'brain_auth',
    description:
      'Sign in to the team brain with Google: on "sign-in required" or "reconnect brain". Returns at once; show the user the url.',
    effect: 'write',
    openWorld: true,
    input,
    run: (_, { account }) => account?.signIn() ?? LOCAL,
  }),
  defineTool({
    name: 'brain_whoami',
    description:
      'Show who is signed in to the team brain, and their rights. Use after brain_auth, or when a call is refused.',
    effect: 'read',
    input,
    run: (_, { account }) => account?.whoami() ?? LOCAL,
  }),
  defineTool({
    name: 'brain_signout',
    description: 'Revoke and clear the team brain sign-in. Use only when the user asks to sign out.',
    effect: 'destroy',
    openWorld: true,
    input,
    run: (_, { account }) => account?.signOut() ?? LOCAL,
  }),
];
