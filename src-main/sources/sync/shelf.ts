import type { Link, SourceDoc } from '../shapes.ts';

/** What a report says of one file. `reason` is for programs, and `message` for people. */
export type FileNote = { file: string; reason: string; message: string };
export type Note = FileNote & { list: 'skipped' | 'failed' | 'masked' | 'warnings' };

export type SentDoc = Omit<SourceDoc, 'warnings'> & { file: string; stamp: string; modified?: string };
export type ReadFile = { file: string; stamp: string; notes: Note[]; whole: boolean };
export type Batch = { gone: string[]; docs: SentDoc[]; read: ReadFile[] };
export type Counts = Record<'added' | 'updated' | 'moved', number>;

/** Why a file that has not changed is read again: it failed, or its doc was deleted or edited in the brain. */
export type Again = 'failed' | 'deleted' | 'edited';

export type ShelfState = { stamp?: string; again: string[]; docs: number; retired: string[]; notes: Note[] };
export type Outline = { id: number; origin: string; aliases: string[]; links: Link[]; targets: number[] };
export type Removal = { deleted: number; kept: number; erasure?: string };

/** Where one source's docs are kept, on this computer or a team's server. It remembers what each file last was. */
export type Shelf = {
  state(input: { again: Again[] }): Promise<ShelfState>;
  claim(input: { sample: { file: string; stamp: string }[]; files: number; take_over: boolean }): Promise<unknown>;
  files(input: { after?: string }): Promise<{ files: { file: string; stamp: string }[]; next?: string }>;
  put(input: Batch & { name: string; revive: boolean; overwrite: boolean }): Promise<Counts>;
  outline(input: { after?: number }): Promise<{ docs: Outline[]; next?: number }>;
  link(input: { docs: Pick<Outline, 'id' | 'targets'>[] }): Promise<unknown>;
  finish(input: { stamp: string }): Promise<{ retired: number }>;
  remove(input: { keep_docs: boolean }): Promise<Removal>;
};

/** Takes the secrets out of a text. `moved` gives an offset's place in the result. */
export type Mask = (text: string) => { text: string; kinds: string[]; moved(offset: number): number };
