/** Lower case, without accents, invisible characters or look-alike forms such as full-width letters. */
export const fold = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0080-\uffff]+/g, (run) => run.replace(/[\p{M}\p{Cf}]/gu, ''))
    .toLowerCase();

export const wordsOf = (text: string): string[] => fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];
