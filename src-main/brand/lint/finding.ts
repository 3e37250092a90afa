import type { Span } from '../positions.ts';

export const MODES = ['default', 'strict'] as const;
export type Mode = (typeof MODES)[number];
export type Severity = 'error' | 'warning';

export type Verdict = {
  rule: string;
  severity: Severity;
  message: string;
  suggestion?: string;
  /** Text that can take the match's place as it is. */
  replacement?: string;
  /** The law or guidance behind a regulatory rule. */
  source?: string;
};

/** A verdict on a span of the prose. `rewrite` makes a replacement from the span as it was written. */
export type Hit = Span & { verdict: Verdict; rewrite?(written: string): string };

/** Positions are 1-based, in UTF-16 units, and the end is exclusive. */
export type Finding = Verdict & {
  line: number;
  column: number;
  end_line: number;
  end_column: number;
  match: string;
  /** Set when the position is in a document's title or another field, not in its Markdown. */
  field?: string;
  /** The page of a PDF, or the slide. */
  page?: number;
};

export const STRICT_NOTICE =
  'Strict mode checks wording against a list drawn from Canadian statutes. It is not legal advice, and a result with no findings does not show compliance.';
