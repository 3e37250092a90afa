// Changes to a document that only the PDF engine needs. A browser shows the same without them.
const SIMPLE_RULE = /(?<=^|\})([^{}@()[\]\\"']+)\{[^{}]*\}/g;

/** The engine tries each rule on each element, and most rules are for blocks that a document does not have. */
export function rulesUsed(css: string, html: string): string {
  const used = new Set<string>();
  for (const [, tag, classes] of html.matchAll(/<(\w+)|class\s*=\s*["']([^"']*)/gi)) {
    if (tag) used.add(tag.toLowerCase());
    else for (const name of classes?.split(/\s+/) ?? []) used.add(`.${name}`);
  }
  const mayMatch = (selector: string): boolean =>
    selector
      .match(/\.[^\s.:#>+~]+|(?<=^|[\s>])(?:su[bp]|kbd|mark|small|h\d|pre|code|hr|blockquote)(?![\w-])/g)
      ?.every((name) => used.has(name)) ?? true;
  return css.replace(SIMPLE_RULE, (rule, selectors: string) => (selectors.split(',').some(mayMatch) ? rule : ''));
}

export const ENGINE_CSS = [
  // The engine's own slant, for a font with no italic, leans backwards and runs into the next word.
  '.document{font-synthesis-style:none}',
  // It looks up a list of fonts for every cell, and falls back to all the others in any case.
  '.ledger{font-family:var(--font-body)}',
].join('');

/** Slants emphasis word by word, so that lines still break. A link would lose its area, so its words stay upright. */
export function withSlantedWords(html: string, lacksItalic: { body: boolean; heading: boolean }): string {
  const depth = { em: 0, a: 0, h: 0 };
  return html.replace(
    /<(\/?)(em|a|h(?=\d))?\d?\b[^<>]*>|<!--block-->|[^<\s]+/g,
    (piece, closing?: string, tag?: keyof typeof depth) => {
      if (tag) depth[tag] += closing ? -1 : 1;
      const slants = depth.em > 0 && depth.a === 0 && lacksItalic[depth.h > 0 ? 'heading' : 'body'];
      // A long run must be free to break.
      if (!slants || piece.startsWith('<') || piece.length > 40) return piece;
      return `<span style="display:inline-block;font-style:normal;transform:skewX(-11deg)">${piece}</span>`;
    },
  );
}
