const PLAIN_LETTERS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  þ: 'th',
  ı: 'i',
  ς: 'σ',
  ى: 'ي',
  ة: 'ه',
  '’': "'",
  ʼ: "'",
};
const VARIANT_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g');

// Accents, Hebrew and Arabic vowel points, and invisible characters. In other scripts a mark is part of the letter.
const IGNORED =
  /[\u0300-\u036f]|[\u0591-\u05bd\u05bf-\u05c2]|[\u064b-\u065f\u0670]|[\u0640\u00ad\u2060]|\u200d|\ufe0f/g;

/** Text without its case, accents or width, for comparing. */
export function fold(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(IGNORED, '')
    .normalize('NFC')
    .replace(VARIANT_LETTER, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

/** For finding a name. Different names may share a key, so it never decides that two are the same. */
export const nameKey = (name: string): string => fold(name.trim()).replace(/(?<=.)[\s_-]+/g, '_');

/**
 * Two spellings of one name, such as "Launch Plan" and "launch-plan", have the same identity. Accents and a minus sign
 * count, and so do an email address's punctuation and every character of a URL or path.
 */
export function identityOf(name: string): string {
  const written = name.trim().normalize();
  if (/^\S*\/\S*$/.test(written)) return written;
  const lower = written.toLowerCase().replace(/[’ʼ]/g, "'");
  if (/^\S+@\S+$/.test(lower)) return lower;
  return lower.replace(/(?<=.)[\s_-]+(\d?)/g, (gap, digit) =>
    digit && /\s-\d$/.test(gap) ? `_-${digit}` : `_${digit}`,
  );
}

export const hasAccents = (name: string): boolean =>
  fold(name) !== name.normalize().toLowerCase().replace(/[’ʼ]/g, "'");

/** "Hung" could mean Hưng or Hùng, and either could mean "Hung", but neither means the other. */
export function couldMean(asked: string, stored: string): boolean {
  const [a, b] = [identityOf(asked), identityOf(stored)];
  return a === b || (fold(a) === fold(b) && !(hasAccents(asked) && hasAccents(stored)));
}
