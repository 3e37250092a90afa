/** A generous width, for laying out before the font is known. */
export function emsOf(text: string): number {
  let ems = 0;
  for (const character of text) {
    if (/[ijl.,:;'|! ]/.test(character)) ems += 0.32;
    else if (/[mwMW@%]/.test(character) || character > '\u02ff') ems += 1;
    else ems += /[A-Z]/.test(character) ? 0.76 : 0.66;
  }
  return ems;
}
