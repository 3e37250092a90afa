import { AppError, type ErrorReport } from '../base/errors.ts';
import { RemoteError } from '../base/http/failures.ts';
import type { Settings } from '../base/settings.ts';
import type { Check } from '../base/tool.ts';
import { type Membership, needsCredential, type RemoteStatus } from './membership.ts';
import { STORAGE, secretStorage } from './secrets/storage.ts';
import type { Account, SignInReport } from './tools.ts';

const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');

const inWords = ({ message, fix }: ErrorReport): string => `${message} ${fix}`;

function whereKept({ kept_in, method }: Pick<RemoteStatus, 'kept_in' | 'method'>): string | undefined {
  if (kept_in === 'environment') return 'The key comes from BRAIN_API_KEY.';
  const storage = kept_in && STORAGE[kept_in];
  return storage && sentences(`The ${method === 'key' ? 'key' : 'sign-in'} is ${storage.detail}.`, storage.fix);
}

async function whoami(membership: Membership, settings: Settings): Promise<SignInReport> {
  const { failure } = membership.signIn;
  const lastAttempt = failure && `The last attempt to sign in failed: ${failure.message}`;
  const answer = await membership.identify(settings).catch((error: unknown) => {
    const isOutage = error instanceof RemoteError && error.code !== 'bridge.not-a-brain';
    if (needsCredential(error) || isOutage) return error;
    throw error;
  });
  const { server, method, account, kept_in, url } = membership.status(settings);
  const known = { server, method, account, kept_in, url };
  if (!(answer instanceof AppError)) {
    const who = `Signed in to ${answer.company} as ${answer.account}, with ${answer.scope} access.`;
    const expires_at = method === 'google' ? membership.signIn.expiresAt : undefined;
    const message = sentences(who, expires_at && 'The sign-in renews by itself.', whereKept(known), lastAttempt);
    return { signed_in: true, ...known, ...answer, expires_at, message };
  }
  const refused = needsCredential(answer) || (answer as RemoteError).status === 403;
  const signed_in = !refused && kept_in !== undefined;
  const unconfirmed = signed_in && 'A credential is here, but the server could not confirm it.';
  return { signed_in, ...known, message: sentences(lastAttempt, unconfirmed, inWords(answer)) };
}

async function signIn(membership: Membership, settings: Settings): Promise<SignInReport> {
  const { method, kept_in: keyKeptIn } = membership.status(settings);
  if (method === 'key') {
    const report = await whoami(membership, settings);
    const removal = keyKeptIn === 'environment' ? 'remove BRAIN_API_KEY' : 'call brain_signout';
    const advice = `A key is in use, so there is no Google sign-in; to use that instead, ${removal} first.`;
    return { ...report, message: sentences(report.message, advice) };
  }
  const { server, state, account } = membership.status(settings);
  const { link, browserOpened } = await membership.beginSignIn(settings);
  const { kept_in } = await secretStorage(settings);
  const message = sentences(
    browserOpened ? 'Finish signing in in the browser. If no page opened, open the url.' : 'Open the url to sign in.',
    'It works on this computer, while this program runs. brain_whoami then confirms the sign-in.',
    kept_in === 'memory' && whereKept({ kept_in, method }),
  );
  return { signed_in: state === 'signed-in', server, method, account, url: link, kept_in, message };
}

async function signOut(membership: Membership, settings: Settings): Promise<SignInReport> {
  const { server, method, kept_in } = membership.status(settings);
  const ended = await membership.signOut(settings);
  if (kept_in === 'environment') {
    const message = "The key in BRAIN_API_KEY stays in use. To stop that, remove it from this client's configuration.";
    return { signed_in: true, server, method, kept_in, revoked: ended?.revoked, message };
  }
  if (method === 'key') await membership.removeKey();
  const message = sentences(
    ended || method === 'key' ? 'Signed out.' : 'Nobody was signed in.',
    method === 'key' && "The saved key is removed from this computer; only the server's admin can revoke it.",
    ended?.revoked === false &&
      'The sign-in is removed from this computer, but could not be revoked. You can remove the access in your Google account.',
  );
  return { signed_in: false, server, revoked: ended?.revoked, message };
}

export const accountOf = (membership: Membership, settings: Settings): Account => ({
  signIn: () => signIn(membership, settings),
  whoami: () => whoami(membership, settings),
  signOut: () => signOut(membership, settings),
});

export async function serverCheck(membership: Membership, settings: Settings): Promise<Check> {
  const name = 'Shared brain';
  try {
    const { company, account, scope } = await membership.identify(settings);
    const detail = `${membership.server.address.name}: ${account} in ${company}, with ${scope} access`;
    return { name, status: 'ok', detail };
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    return { name, status: 'fail', detail: error.message, fix: error.fix };
  }
}
