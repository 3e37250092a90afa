/** `path` is from the source's root, with `/`. */
export type SourceFile = {
  path: string;
  size: number;
  mtimeMs: number;
  /** A Slack channel is listed as one file, since its threads cross days. These are the files of its days. */
  days?: string[];
};

const SKIPS = ['unknown-kind', 'empty', 'link', 'export-extra'] as const;

/** `unreadable` and `stopped` say nothing of the file's content: the next try may work. */
export type Reason =
  | (typeof SKIPS)[number]
  | 'damaged'
  | 'encrypted'
  | 'scan'
  | 'too-large'
  | 'unsafe-zip'
  | 'encoding'
  | 'unreadable'
  | 'stopped';

export const outcomeOf = (reason: Reason): Problem['outcome'] =>
  SKIPS.some((skip) => skip === reason) ? 'skipped' : 'failed';

/** `origin` is the file's path, continued through zips: `old/export.zip/Plan.md`. */
export type Problem = { origin: string; outcome: 'skipped' | 'failed'; reason: Reason; message: string; fix: string };

export type Listing = {
  kind: 'folder' | 'file' | 'zip';
  files: SourceFile[];
  skipped: Problem[];
  /** Folders and files that are there but could not be looked at. What they hold is unknown, not gone. */
  unreadable: Problem[];
};

/** A relative link's `path` is resolved as origins are. A wikilink has only the `name` that it gives. */
export type Link = { path: string } | { name: string };

/** Page `page` runs from this offset in the text to the next one's. */
export type PageStart = { page: number; start: number };

export type SourceDoc = {
  /** Tells the docs of one listed file apart, and is the same at each read. Empty for a file's only or first doc. */
  key: string;
  origin: string;
  /** The folders above it and its own name, as people wrote them. Two docs may have the same. */
  names: string[];
  title: string;
  /** Markdown. Never blank, and never longer than a doc may be. */
  text: string;
  /** `2025-06-01`, or an ISO instant. Never the file's mtime, which a copy changes. */
  date?: string;
  tags: string[];
  aliases: string[];
  links: Link[];
  pages?: PageStart[];
  /** What was left unread in a doc that otherwise went in. */
  warnings: string[];
};

export type Found = { doc: SourceDoc } | { problem: Problem };

/** What a reader makes of a file. `names` continue the file's own, or with `besideFile` those of its folder. `saved` is its last save. */
export type Draft = Partial<Omit<SourceDoc, 'origin'>> & {
  text: string;
  saved?: string;
  asWritten?: boolean;
  besideFile?: boolean;
};
