import { isLeftOut } from '../../src-main/sources/left-out.ts';
import { api, bodyOf } from '../kit/api.ts';

const PIECE_BYTES = 8_000_000;

/** The desktop app knows where a dropped thing is. A browser gives only its contents. */
export type Dropped = { name: string; path?: string; file: File; entry: FileSystemEntry | null };

const { pathOfDropped } = globalThis as { pathOfDropped?(file: File): string };

/** Call it during the event, after which the browser withdraws the items. */
export const droppedIn = ({ items }: DataTransfer): Dropped[] =>
  [...items].flatMap((item) => {
    const file = item.getAsFile();
    return file
      ? { name: file.name, path: pathOfDropped?.(file) || undefined, file, entry: item.webkitGetAsEntry() }
      : [];
  });

async function* filesIn(folder: FileSystemDirectoryEntry, path: string): AsyncGenerator<[path: string, file: File]> {
  const reader = folder.createReader();
  const some = (): Promise<FileSystemEntry[]> => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await some(); entries.length > 0; entries = await some()) {
    for (const entry of entries.filter(({ name }) => !isLeftOut(name))) {
      const below = `${path}/${entry.name}`;
      if (entry.isDirectory) yield* filesIn(entry as FileSystemDirectoryEntry, below);
      else
        yield [
          below,
          await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
        ];
    }
  }
}

/** Where the app can read it: its own place, or else a copy that is sent now. `onFile` may throw to stop. */
export async function pathOf({ name, path, file, entry }: Dropped, onFile: () => void): Promise<string> {
  if (path) return path;
  await api.sources.drop.begin.$post();
  for await (const [path, one] of entry?.isDirectory
    ? filesIn(entry as FileSystemDirectoryEntry, name)
    : [[name, file] as const]) {
    for (let at = 0; at === 0 || at < one.size; at += PIECE_BYTES) {
      onFile();
      const query = { path, modified: String(one.lastModified) };
      await api.sources.drop.piece.$post({ query }, { init: { body: one.slice(at, at + PIECE_BYTES) } });
    }
  }
  return (await bodyOf(api.sources.drop.end.$post({ json: { name } }))).path;
}
