import type { Root } from 'postcss';
import type { CssTokens } from '../tokens/css.ts';

/** Without a family, the file's own name, weight and style are used. */
export type Face = { path: string; family?: string; weight?: string; style?: string; range?: string };

/** What a team's folder has that may say how documents look. */
export type Materials = {
  stylesheet?: { path: string; root: Root; tokens: CssTokens; isApplied: boolean };
  guide?: { path: string; text: string };
  logo?: string;
  fontFiles: string[];
  /** Those that our stylesheets and the team's declare. */
  faces: Face[];
};

/** A colour or font, the file that gave it, and its name there. */
export type Given = { value: string; file: string; as?: string };
