import type { Listing, SourceFile } from './shapes.ts';

/** A listing with its files in columns. As objects, copying them between threads takes half as long as listing them. */
export type Packed = Omit<Listing, 'files'> & {
  paths: string;
  sizes: Float64Array;
  times: Float64Array;
  others: SourceFile[];
};

export function pack({ files, ...rest }: Listing): Packed {
  // A name in a zip may hold anything, the separator too.
  const isPlain = ({ days, path }: SourceFile): boolean => !days && !path.includes('\0');
  const plain = files.filter(isPlain);
  return {
    ...rest,
    paths: plain.map(({ path }) => path).join('\0'),
    sizes: new Float64Array(plain.map(({ size }) => size)),
    times: new Float64Array(plain.map(({ mtimeMs }) => mtimeMs)),
    others: files.filter((file) => !isPlain(file)),
  };
}

export function unpack({ paths, sizes, times, others, ...rest }: Packed): Listing {
  const names = sizes.length > 0 ? paths.split('\0') : [];
  const plain = names.map((path, at) => ({ path, size: sizes[at] as number, mtimeMs: times[at] as number }));
  return { ...rest, files: plain.concat(others) };
}
