import { AppError } from '../../base/errors.ts';
import { type Log, reportError } from '../../base/log.ts';
import { isVerified } from '../../base/sign-in.ts';
import { listenForCallback, type Page } from './callback.ts';
import type { Audience, Authorization, Provider, Tokens } from './provider.ts';

const LINK_MINUTES = 10;
const TRY_AGAIN = 'To try again, say "reconnect brain" to your assistant, or sign in from the app.';

/** A sign-in that waits for the user in the browser. */
export type Attempt = {
  link: string;
  /** The reason for a failure, or undefined after a success. */
  outcome: Promise<AppError | undefined>;
  cancel(): void;
};

type Steps = {
  provider: Provider;
  audience: Audience;
  log: Log;
  /** Checks and saves the tokens, unless `ended` aborts first, and gives the words for the browser's page. */
  accept(tokens: Tokens, ended: AbortSignal): Promise<string>;
};

function checkAccount({ claims: { email, email_verified, hd } }: Tokens, domain: string | undefined): void {
  const fix = `Call brain_auth again and choose your ${domain ?? 'work'} account.`;
  if (!isVerified(email_verified)) throw new AppError('auth.unverified-email', `${email} is not verified.`, fix);
  // The `hd` in the link is only a hint, and the user can pick any account.
  if (domain && String(hd).toLowerCase() !== domain.toLowerCase()) {
    throw new AppError('auth.wrong-domain', `${email} is not an account of ${domain}.`, fix);
  }
}

export async function beginAttempt({ provider, audience, log, accept }: Steps): Promise<Attempt> {
  const ended = new AbortController();
  let authorization: Authorization | undefined;
  let page: Promise<Page> | undefined;
  let finish: (failure?: AppError) => void = () => {};

  // The browser is answered last, so that it never shows a success that did not happen.
  async function complete(redeemed: Promise<Tokens>): Promise<Page> {
    try {
      const tokens = await redeemed;
      checkAccount(tokens, audience.domain);
      const text = await accept(tokens, ended.signal);
      finish();
      return { status: 200, title: 'You are signed in', text: `${text} You can close this tab.` };
    } catch (thrown) {
      const failure = reportError(thrown, log);
      finish(failure);
      // A fix that names the tool is worded for a model.
      const fix = failure.fix.includes('brain_auth') ? TRY_AGAIN : failure.fix;
      return { status: 400, title: 'Sign-in failed', text: `${failure.message} Nothing was saved. ${fix}` };
    }
  }

  const callback = await listenForCallback((url) => {
    if (url.searchParams.get('state') !== authorization?.state) return undefined;
    page ??= complete(authorization.redeem(url));
    return page;
  });
  const giveUp = (happened: string): void =>
    finish(new AppError('auth.abandoned', `The sign-in ${happened}.`, 'Call brain_auth to start again.'));
  const timer = setTimeout(() => giveUp(`was not finished within ${LINK_MINUTES} minutes`), LINK_MINUTES * 60_000);
  const outcome = new Promise<AppError | undefined>((resolve) => {
    finish = (failure) => {
      clearTimeout(timer);
      callback.close();
      ended.abort(failure);
      resolve(failure);
    };
  });
  const cancel = (): void => giveUp('was cancelled');
  authorization = await provider.authorize(callback.redirectUri, audience).catch((error: unknown) => {
    cancel();
    throw error;
  });
  return { link: authorization.link, outcome, cancel };
}
