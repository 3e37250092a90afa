import { type Environment, settingValue } from '../base/environment.ts';
import { invalidSetting } from '../base/http/address.ts';
import { isLoopback } from '../base/network.ts';
import { GOOGLE_ISSUER } from '../base/sign-in.ts';

const DEFAULT_REQUESTS_A_MINUTE = 6_000;

/** One of the server's OAuth clients at Google. */
export type SignInSettings = { issuer: string; clientId: string; clientSecret?: string };

export type ServerSettings = Environment & {
  databaseUrl?: string;
  /** Without a trailing slash. */
  publicUrl?: string;
  /** The desktop client that members' apps sign in with. Google does not treat such a client's secret as one. */
  signIn?: SignInSettings;
  /** The web client that the server itself signs people in with. Its secret never leaves the server. */
  webSignIn?: SignInSettings;
  requestsAMinute: number;
};

function webAddress(name: string, value: string): URL {
  const url = URL.parse(value);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.search && !url.hash) return url;
  throw invalidSetting(`${name} is not a plain web address.`, 'Write it as https://host or https://host/path.');
}

function readSignIn(read: (name: string) => string | undefined, client: string): SignInSettings | undefined {
  const clientId = read(`${client}_ID`);
  const clientSecret = read(`${client}_SECRET`);
  const issuer = read('FRAME_OIDC_ISSUER') ?? GOOGLE_ISSUER;
  if (!clientId) {
    if (!clientSecret) return undefined;
    throw invalidSetting(`${client}_SECRET is set without ${client}_ID.`, 'Set both, or neither for keys only.');
  }
  if (!clientSecret && issuer === GOOGLE_ISSUER) {
    throw invalidSetting(`${client}_ID is set without ${client}_SECRET.`, 'Set both: Google asks for the secret too.');
  }
  const { protocol, hostname } = webAddress('FRAME_OIDC_ISSUER', issuer);
  if (protocol === 'http:' && !isLoopback(hostname)) {
    throw invalidSetting(
      'FRAME_OIDC_ISSUER is plain HTTP, so its signing keys could be replaced on the way.',
      'Use https.',
    );
  }
  return { issuer, clientId, clientSecret };
}

function checkDatabaseUrl(url: string): void {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw invalidSetting(
      'DATABASE_URL is not a PostgreSQL address.',
      'Write it as postgres://user:password@host:5432/database, or unset it to use SQLite.',
    );
  }
  // Such a mark ends the host early, so part of the password would be looked up as one, and shown in the error.
  if (/^\w+:\/\/[^/?#]*[/?#].*@/.test(url.replace(/\?\w+=.*/, ''))) {
    throw invalidSetting(
      'The password in DATABASE_URL holds a /, ? or #.',
      'Write them as %2F, %3F and %23, and an @ as %40.',
    );
  }
  // There each transaction may get another session, without our search path.
  if (/\.supabase\.com?:6543$/.test(URL.parse(url)?.host ?? '')) {
    throw invalidSetting(
      "DATABASE_URL names Supabase's transaction pooler, which this server cannot use.",
      'Change port 6543 to 5432.',
    );
  }
}

export function readServerSettings(
  environment: Environment,
  variables: Record<string, string | undefined>,
): ServerSettings {
  const read = (name: string): string | undefined => settingValue(variables[name]);
  const databaseUrl = read('DATABASE_URL');
  if (databaseUrl) checkDatabaseUrl(databaseUrl);
  const requestsAMinute = Number(read('FRAME_RATE_LIMIT') ?? DEFAULT_REQUESTS_A_MINUTE);
  if (!Number.isInteger(requestsAMinute) || requestsAMinute < 1) {
    throw invalidSetting(
      'FRAME_RATE_LIMIT is not a whole number above zero.',
      'Give the requests a minute for one caller.',
    );
  }
  const [signIn, webSignIn] = [readSignIn(read, 'GOOGLE_CLIENT'), readSignIn(read, 'GOOGLE_WEB_CLIENT')];
  if (signIn && signIn.clientId === webSignIn?.clientId) {
    throw invalidSetting(
      'GOOGLE_CLIENT_ID and GOOGLE_WEB_CLIENT_ID name the same client, and the secret of the first is given to anyone.',
      'Make a client of the type Desktop app for the first, and one of the type Web application for the second.',
    );
  }
  const publicUrl = read('FRAME_PUBLIC_URL');
  return {
    ...environment,
    databaseUrl,
    publicUrl: publicUrl && webAddress('FRAME_PUBLIC_URL', publicUrl).href.replace(/\/+$/, ''),
    signIn,
    webSignIn,
    requestsAMinute,
  };
}
