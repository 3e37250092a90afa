// What the app and the server must agree on for a sign-in. Anything that one server receives is useless at another:
// the first ID token names its server in the nonce, and later ones count only beside the session that it was given.

export const GOOGLE_ISSUER = 'https://accounts.google.com';

/** How the nonce of a sign-in to the server at this base address begins. */
export const noncePrefix = (address: string): string => `${address}#`;

/** Separates the ID token from the session in a Bearer credential. Neither can contain this character. */
export const SESSION_MARK = '~';

/** Google's own example of an ID token writes `email_verified` as text. */
export const isVerified = (claim: unknown): boolean => claim === true || claim === 'true';
