import type { Readable } from 'node:stream';
import type { Draft, SourceFile } from './shapes.ts';

/** Where files are read from: a folder or a zip. */
export type Tree = {
  has(path: string): boolean;
  stream(path: string): Promise<Readable>;
  /** Refuses a file of more bytes than the limit, before reading it. */
  bytes(path: string, limit: number): Promise<Buffer>;
  zip(path: string): Promise<Zip>;
};

export type Zip = Tree & { files: SourceFile[]; close(): Promise<void> };

export type Input = { tree: Tree; file: SourceFile; origin: string };

/** Throws if the file cannot be read. It yields an error for one part that cannot, and goes on. */
export type Reader = (input: Input) => AsyncIterable<Draft | Error>;
