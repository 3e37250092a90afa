import { type ReactNode, useRef } from 'react';
import { api, bodyOf } from '../kit/api.ts';
import { Button } from '../kit/controls.tsx';

export const PICTURE_TYPES = '.png,.jpg,.jpeg,.webp,.svg';

const MAX_BYTES = 16_000_000;

/** Gives the app a copy of a file, and returns the copy's path. */
export async function upload(file: File): Promise<string> {
  if (file.size > MAX_BYTES) throw new Error(`${file.name} is over the limit of 16 MB.`);
  const param = { name: encodeURIComponent(file.name) };
  return (await bodyOf(api.brand.files[':name'].$post({ param }, { init: { body: await file.arrayBuffer() } }))).path;
}

/** A picture of another kind, such as a GIF, is kept as a PNG if the browser can read it. */
export async function uploadPicture(file: File): Promise<string> {
  if (/\.(?:png|jpe?g|webp|svg)$/i.test(file.name)) return upload(file);
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} is not a picture that documents can show. Use a PNG, JPEG, WebP or SVG file.`);
  });
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  canvas.getContext('2d')?.drawImage(bitmap, 0, 0);
  return upload(new File([await canvas.convertToBlob()], file.name.replace(/(\.\w+)?$/, '.png')));
}

type Props = { children: string; accept: string; multiple?: boolean; onFiles(files: File[]): void };

export function FileButton({ children, onFiles, ...limits }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button onClick={() => input.current?.click()}>{children}</Button>
      <input
        ref={input}
        type="file"
        hidden
        {...limits}
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          // Otherwise choosing the same file again would do nothing.
          target.value = '';
        }}
      />
    </>
  );
}
