import { AppError } from '../../base/errors.ts';

const SHAPES: Record<string, RegExp> = {
  'a private key': /-----BEGIN (?:[A-Z0-9]+ ){0,3}PRIVATE KEY(?: BLOCK)?-----/,
  'an AWS access key': /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  'an AWS secret key':
    /(?:(?:aws_)?[Ss]ecret[ _]?[Aa]ccess[ _]?[Kk]ey|(?:AWS_)?SECRET_ACCESS_KEY)\W{1,6}[A-Za-z0-9/+]{40}/,
  'a GitHub token': /\b(?:gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{40})/,
  'a GitLab token': /\bglpat-[\w-]{20}/,
  'a Slack token': /\bxox[abeprs]-\d{6,}-[A-Za-z0-9-]{10}|\bxapp-\d-[A-Za-z0-9-]{20}/,
  'a Slack webhook address': /hooks\.slack\.com\/services\/T\w+\/B\w+\/\w{20}/,
  'a Stripe secret key': /\b[sr]k_(?:live|test)_[A-Za-z0-9]{20}/,
  'an Anthropic API key': /\bsk-ant-[\w-]{24}/,
  'an OpenAI API key': /\bsk-(?:(?:proj|svcacct|admin)-[\w-]{24}|[A-Za-z0-9]{32})/,
  'a Google API key': /\bAIza[\w-]{35}/,
  'a Google OAuth secret or token': /\bGOCSPX-[\w-]{24}|\bya29\.[\w-]{40}/,
  'an npm token': /\bnpm_[A-Za-z0-9]{36}/,
  'a Hugging Face token': /\bhf_[A-Za-z0-9]{34}/,
  'a SendGrid key': /\bSG\.[\w-]{22}\.[\w-]{43}/,
  'a brain API key': /\bbrain_[A-Za-z0-9]{32}/,
  'a signed web token (JWT)': /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20}/,
};

const ANY_SHAPE = new RegExp(
  Object.values(SHAPES)
    .map(({ source }) => source)
    .join('|'),
);

const kindIn = (text: string): string =>
  Object.entries(SHAPES).find(([, shape]) => shape.test(text))?.[0] ?? 'a secret';

/** What is stored is replayed into later chats and shared with the team, so a pasted secret must not get in. */
export function refuseCredentials(...texts: (string | null | undefined)[]): void {
  const text = texts.join('\n');
  if (!ANY_SHAPE.test(text)) return;
  throw new AppError(
    'text.credential',
    `The text holds what looks like ${kindIn(text)}, so nothing was stored.`,
    'Remove the secret and say where it is kept instead. If it is real and was pasted into a chat, replace it.',
  );
}

const MASK = '(secret removed)';

// A shape is only a secret's start. A private key runs to its last line or, cut off, for as long as it looks like one.
const REST_OF_KEY = String.raw`(?:[^]{0,20000}?-----END [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----|(?:[\s>\\]+[\w+/=]{16,})*)`;
const REST_OF_TOKEN = String.raw`[\w+/=-]*(?:\.[\w-]{8,})*`;
const WHOLE_SECRET = new RegExp(
  `${SHAPES['a private key']?.source}${REST_OF_KEY}|(?:${ANY_SHAPE.source})${REST_OF_TOKEN}`,
  'g',
);

/** Markdown made from another format may write `ghp_` as `ghp\_`. */
const ESCAPES = /\\(?=[_+=.-])/g;
const NO_ESCAPES = /(?!)/g;

/** Where each secret stands in the text, read without these escapes. */
function secretsIn(text: string, escapes: RegExp): { start: number; end: number; kind: string }[] {
  const found = [...text.replace(escapes, '').matchAll(WHOLE_SECRET)];
  const dropped = found.length > 0 ? Array.from(text.matchAll(escapes), ({ index }, before) => index - before) : [];
  let passed = 0;
  const inText = (offset: number): number => {
    while ((dropped[passed] ?? offset) < offset) passed++;
    return offset + passed;
  };
  return found.map(({ index, 0: secret }) => ({
    start: inText(index),
    end: inText(index + secret.length),
    kind: kindIn(secret),
  }));
}

/** `moved` gives an offset's place in the masked text. */
type Masked = { text: string; kinds: string[]; moved(offset: number): number };

function masked(text: string, escapes: RegExp): Masked {
  const secrets = secretsIn(text, escapes);
  const before = secrets.map(({ start }, at) => text.slice(secrets[at - 1]?.end ?? 0, start) + MASK);
  return {
    text: before.join('') + text.slice(secrets.at(-1)?.end ?? 0),
    kinds: secrets.map(({ kind }) => kind),
    moved: (offset) =>
      secrets.reduce(
        (to, { start, end }) => (start < offset ? to + MASK.length - (Math.min(end, offset) - start) : to),
        offset,
      ),
  };
}

/** For a file, where one secret must not keep the rest out. What it returns is never refused. */
export function maskCredentials(text: string): Masked {
  const first = masked(text, ESCAPES);
  // An escape may also be what ends a secret.
  if (!first.text.includes('\\')) return first;
  const second = masked(first.text, NO_ESCAPES);
  return {
    text: second.text,
    kinds: [...first.kinds, ...second.kinds],
    moved: (offset) => second.moved(first.moved(offset)),
  };
}
