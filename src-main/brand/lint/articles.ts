/** Undefined where the spelling does not tell, as in "hour", "union" and "MSB". */
export function articleFor(words: string): 'a' | 'an' | undefined {
  if (/^us(?:e|ing)/i.test(words)) return 'a';
  if (/^(?:[hu\d]|eu|on[ec])/i.test(words) || /^[A-Z]{2}/.test(words)) return undefined;
  return /^[aeioé]/i.test(words) ? 'an' : 'a';
}

/** The "a" or "an" that some text ends with, before a space. */
export const articleEnding = (text: string): string | undefined =>
  /(?:^|[^\p{L}\d])(an?) $/iu.exec(text.slice(-4))?.[1];
