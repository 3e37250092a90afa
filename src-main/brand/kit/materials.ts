import type { Root } from 'postcss';
import type { CssTokens } from '../tokens/css.ts';
import type { Token } from '../tokens/token.ts';

/** Without a family, the file's own name, weight and style are used. */
export type Face = { path: string; family?: string; weight?: string; style?: string; range?: string };

export type Sheet = { path: string; root: Root; tokens: CssTokens; isApplied: boolean };
export type Guide = { path: string; text: string; tokens: Token[] };

/** What a team's folder has that may say how documents look. */
export type Materials = {
  /** The one that wins comes first. */
  sheets: Sheet[];
  guide?: Guide;
  logo?: string;
  fontFiles: string[];
  /** Those that our stylesheets and the team's declare. */
  faces: Face[];
};

/** A colour or font, the file that gave it, and its name there. */
export type Given = { value: string; file: string; as?: string };
