export const PALETTE_NAMES = ['ink', 'muted', 'accent', 'tint', 'surface', 'line'] as const;

export type Palette = Record<(typeof PALETTE_NAMES)[number], string>;

export type DrawingKind = 'chart' | 'mermaid' | 'formula' | 'inline-formula';
export type Order = { kind: DrawingKind; source: string; width: number; lang: string; palette: Palette };

/** One line of text, placed by its middle and by the side that `anchor` names. */
export type Label = {
  text: string;
  x: number;
  y: number;
  anchor: 'start' | 'middle' | 'end';
  size: number;
  bold: boolean;
  colour: string;
};

/** Shapes in `svg`, with their words apart in `labels`, so that those are set as text in the kit's fonts. */
export type Drawing = {
  svg: string;
  width: number;
  height: number;
  labels: Label[];
  /** How far a formula reaches below the line. */
  depth?: number;
  title?: string;
  note?: string;
  legend?: { name: string; colour: string }[];
};

export type Drawn = Drawing | { problem: string };
