/** `base` is the server's address without a trailing slash. Without a key, the member signs in with Google. */
export type Invitation = { base: string; company: string; key?: string };

const LINK = /(https?:\/\/[^\s#?<>]{1,500})\/join\/([\w-]{1,64})(?![\w-]|\/\w)\/?(?:(?:#|%23)(\w+))?/;

/** The key is in the fragment, which a browser that opens the link sends to nobody. */
export const writeInvitation = ({ base, company, key }: Invitation): string =>
  `${base}/join/${company}${key ? `#${key}` : ''}`;

/** Finds the link in whatever was pasted with it. */
export function readInvitation(text: string): Invitation | undefined {
  const [, base, company, key] = LINK.exec(text) ?? [];
  return base && company ? { base, company, key } : undefined;
}
