import { readFileSync } from 'node:fs';
import { create, type Font } from 'fontkit';
import { type Bounds, boundsOf, rectangleBox } from '../model/bounds.ts';
import { multiply, translation } from '../model/matrix.ts';
import type { Matrix, Size, TextNode } from '../model/types.ts';
import { type BrandFonts, FONT_FAMILY, isDrawable, readFontFiles } from './fonts.ts';

const MAX_KEPT_PAIRS = 50_000;
const TAB = '    ';

const SHARE_BEFORE = { left: 0, center: 0.5, right: 1 };
// Scripts such as Chinese and Thai have no spaces, so a line may end anywhere in them.
const SPACED_WORD = /[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}\p{Nd}]+/gu;

/** `baseline` is the distance from the top of a line. */
export type Layout = Size & { lines: { text: string; width: number }[]; baseline: number };

/** For a character that another font will draw. It errs on the wide side, so that nothing is cut off. */
function guessedWidth(character: string): number {
  if (/[\p{Mn}\p{Cf}\p{Cc}\p{Cs}]/u.test(character)) return 0;
  return character >= '\u2190' || /\p{Script=Hangul}/u.test(character) ? 1 : 0.7;
}

/** Widths in ems. Shaping is slow, so each pair of neighbours is shaped once, which is enough for kerning. */
class Face {
  readonly #widths = new Map<string, number>();

  constructor(readonly font: Font) {}

  /** How far `character` moves the pen when it follows `previous`. */
  advance(previous: string, character: string): number {
    if (!this.has(character)) return guessedWidth(character);
    return previous && this.has(previous)
      ? this.#shaped(previous + character) - this.#shaped(previous)
      : this.#shaped(character);
  }

  has(character: string): boolean {
    return this.#widths.has(character) || this.font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0);
  }

  width(text: string): number {
    let [width, previous] = [0, ''];
    for (const character of text) {
      width += this.advance(previous, character);
      previous = character;
    }
    return width;
  }

  #shaped(text: string): number {
    if (this.#widths.size > MAX_KEPT_PAIRS) this.#widths.clear();
    const width = this.#widths.get(text) ?? this.font.layout(text).advanceWidth / this.font.unitsPerEm;
    this.#widths.set(text, width);
    return width;
  }
}

/** Breaks after spaces and hyphens, and inside a word only when it is wider than the box. */
function wrap(paragraph: string, face: Face, room: number): string[] {
  if (face.width(paragraph) <= room) return [paragraph.trimEnd()];
  const lines: string[] = [];
  let [line, used] = ['', 0];
  for (const word of paragraph.split(/(?<=[ -])(?! )/)) {
    for (const part of face.width(word.trimEnd()) > room ? word : [word]) {
      if (line && part !== ' ' && used + face.width(part.trimEnd()) > room) {
        lines.push(line.trimEnd());
        [line, used] = ['', 0];
      }
      line += part;
      used += face.width(part);
    }
  }
  return [...lines, line.trimEnd()];
}

const faceIn = (bytes: Buffer): Face => new Face(create(bytes) as Font);

/** As CSS chooses: the nearest lighter face for text up to 500, else the nearest heavier. */
function nearestWeight(faces: Face[], weight: number): Face {
  const distance = ({ font }: Face): number => {
    const gap = font['OS/2'].usWeightClass - weight;
    return Math.abs(gap) + (gap !== 0 && gap > 0 === weight <= 500 ? 1000 : 0);
  };
  return faces.reduce((best, face) => (distance(face) < distance(best) ? face : best));
}

const lackingIn = (face: Face, content: string): string[] =>
  (content.match(/[^\s!-~\p{Cf}\p{Cc}\p{Cs}\p{VS}]/gu) ?? []).filter((character) => !face.has(character));

/** Lays text out in a font of the brand's if the node names one, and otherwise in the bundled font. */
export class Typesetter {
  /** The brand's fonts that a PNG can show. */
  readonly brand: BrandFonts;
  /** The brand's families that it cannot. */
  readonly undrawable: string[];
  readonly #bundled = readFontFiles().map(faceIn);
  readonly #own = new Map<string, Face[]>();

  constructor(fonts: BrandFonts = {}) {
    const [text, heading] = [fonts.text, fonts.heading].map((font) => (font && isDrawable(font) ? font : undefined));
    this.brand = { text, heading };
    for (const font of new Set([text, heading]))
      if (font)
        this.#own.set(
          font.family,
          font.files.map(({ path }) => faceIn(readFileSync(path))),
        );
    const families = new Set([fonts.text, fonts.heading].flatMap((font) => font?.family ?? []));
    this.undrawable = [...families].filter((family) => family !== FONT_FAMILY && !this.#own.has(family));
  }

  /** The characters of a text that the brand's font lacks. Undefined if the text names no such font. */
  lackingInBrand({ fontFamilies: [family = ''], fontWeight, content }: TextNode): string[] | undefined {
    const faces = this.#own.get(family);
    return faces && lackingIn(nearestWeight(faces, fontWeight), content);
  }

  /** The family that measures a text and draws it in a PNG. resvg changes a whole line's font for one missing character, so we do. */
  familyOf(text: TextNode): string {
    return this.lackingInBrand(text)?.length === 0 ? (text.fontFamilies[0] as string) : FONT_FAMILY;
  }

  layOut(text: TextNode): Layout {
    const { content, fontSize, lineHeight, layoutMode, width } = text;
    const face = this.#faceFor(text);
    const paragraphs = content.replaceAll('\t', TAB).split(/\r\n|[\n\r\u2028\u2029]/);
    const wraps = layoutMode === 'fixedBox';
    const texts = wraps ? paragraphs.flatMap((paragraph) => wrap(paragraph, face, width / fontSize)) : paragraphs;
    const lines = texts.map((text) => ({ text, width: face.width(text) * fontSize }));
    const { ascent, descent, unitsPerEm } = face.font;
    return {
      lines,
      width: wraps ? width : lines.reduce((widest, line) => Math.max(widest, line.width), 0),
      height: lines.length * lineHeight,
      baseline: (lineHeight + ((ascent + descent) / unitsPerEm) * fontSize) / 2,
    };
  }

  fit(text: TextNode): Size {
    const { width, height } = this.layOut(text);
    return {
      width: text.layoutMode === 'fixedBox' ? width : Math.max(1, Math.ceil(width)),
      height: Math.max(1, height),
    };
  }

  /** Where a text's lines lie under `matrix`. Its stored box may be larger or smaller. */
  bounds(text: TextNode, matrix: Matrix): Bounds {
    const layout = this.layOut(text);
    const indent = Math.max(0, text.width - layout.width) * SHARE_BEFORE[text.horizontalAlign];
    const size = { width: Math.ceil(layout.width), height: layout.height };
    return boundsOf(rectangleBox(size, multiply(matrix, translation(indent, 0))));
  }

  /** True if wrapping has to cut a word in two. */
  splitsWord(text: TextNode): boolean {
    const { content, fontSize, layoutMode, width } = text;
    const face = this.#faceFor(text);
    return (
      layoutMode === 'fixedBox' &&
      (content.match(SPACED_WORD) ?? []).some((word) => face.width(word) > width / fontSize)
    );
  }

  /** The characters of a text that need another font. */
  lacking(text: TextNode): string[] {
    return lackingIn(this.#faceFor(text), text.content);
  }

  #faceFor(text: TextNode): Face {
    return nearestWeight(this.#own.get(this.familyOf(text)) ?? this.#bundled, text.fontWeight);
  }
}
