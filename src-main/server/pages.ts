// The few pages that people see in a browser. They run no script and load nothing.

import { html, raw } from 'hono/html';

type Markup = ReturnType<typeof html>;

export const PAGE_HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'",
  'cache-control': 'no-store',
  // Under `no-referrer` a browser would not name this site as the origin of its own form.
  'referrer-policy': 'same-origin',
  'x-robots-tag': 'noindex',
};

const STYLE = `
  :root { --page: #f4f5f8; --card: #fff; --text: #1a1d26; --muted: #585f70; --edge: #c9cdd7; --bad: #b3202a; color-scheme: light dark }
  @media (prefers-color-scheme: dark) {
    :root { --page: #16181d; --card: #1e2128; --text: #e8eaf0; --muted: #a3aab9; --edge: #454b59; --bad: #ff9b9b }
  }
  * { box-sizing: border-box }
  body { margin: 0; padding: 8vh 1rem; font: 16px/1.5 system-ui, sans-serif; color: var(--text); background: var(--page) }
  main { max-width: 28rem; margin: auto; padding: 1.75rem; border-radius: 14px; background: var(--card); overflow-wrap: anywhere }
  h1 { margin: .25rem 0 1rem; font-size: 1.4rem; line-height: 1.3 }
  h2 { margin: 1.5rem 0 0; font-size: 1rem }
  h2 + p { margin-top: .25rem }
  small { display: block; margin-top: .25rem; color: var(--muted) }
  label { display: block; margin: 1rem 0 .25rem; font-weight: 600 }
  input, button { width: 100%; padding: .65rem .8rem; border: 1px solid var(--edge); border-radius: 8px; font: inherit; color: inherit; background: none }
  button { margin-top: .75rem; font-weight: 600; cursor: pointer }
  button.primary { border-color: transparent; color: #fff; background: #3451d1 }
  code { user-select: all; font-size: .9em }
  [role=alert] { padding: .65rem .8rem; border: 1px solid; border-radius: 8px; color: var(--bad) }`;

const page = (title: string, body: Markup): string =>
  html`<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${raw(STYLE)}</style>
<main><small>Frame Companion</small><h1>${title}</h1>${body}</main>
</html>`.toString();

export const pageResponse = (text: string, status = 200): Response =>
  new Response(text, { status, headers: PAGE_HEADERS });

export const failurePage = (reason: string): string =>
  page(
    'The app was not connected',
    html`<p role="alert">${reason}</p><p>Go back to the app and connect again. If that fails too, tell your team’s admin.</p>`,
  );

export const joinPage = (endpoint: string): string =>
  page(
    'Join your team’s brain',
    html`<h2>On your computer</h2>
<p>Copy this page’s whole address. In Frame Companion, open Team, choose Join a team, and paste it.</p>
<h2>In Claude on the web and on your phone</h2>
<p>In Claude’s settings, add a custom connector with this address:</p>
<p><code>${endpoint}</code></p>
<p>If it asks for a key, paste your invitation.</p>`,
  );

export type Consent = {
  /** What the app calls itself, which nobody has checked. */
  app: string;
  returnsTo: string;
  server: string;
  /** Where the forms are sent. */
  action: string;
  offersGoogle: boolean;
  problem?: string;
};

export function consentPage({ app, returnsTo, server, action, offersGoogle, problem }: Consent): string {
  const choice = (value: string, label: string, look = ''): Markup =>
    html`<form method="post" action="${action}"><button class="${look}" name="choice" value="${value}">${label}</button></form>`;
  return page(
    `Connect “${app}” to your team’s brain?`,
    html`<p>It will be able to read all that you can on ${server}, and to change and erase whatever you may.</p>
<p>Access goes to <strong>${returnsTo}</strong>. An app can give itself any name, so go on only if you have just asked to connect it there.</p>
${problem && html`<p role="alert">${problem}</p>`}
${offersGoogle && choice('google', 'Allow and sign in with Google', 'primary')}
<form method="post" action="${action}">
  <label for="key">${offersGoogle ? 'Or paste your key or invitation' : 'Your key or invitation'}</label>
  <input id="key" name="key" type="password" autocomplete="off" required aria-describedby="hint">
  <small id="hint">Your team’s admin can give you one. The app never sees it.</small>
  <button class="${offersGoogle ? '' : 'primary'}" name="choice" value="key">Allow with this key</button>
</form>
${choice('cancel', 'Cancel')}`,
  );
}
