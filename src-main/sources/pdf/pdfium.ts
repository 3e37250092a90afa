// PDFium's own C functions, since its wrapper gives only a page's bare text.
import { readFileSync } from 'node:fs';
import { PDFiumLibrary } from '@hyzyla/pdfium';
import { lazy } from '../../base/lazy.ts';
import { vendorPath } from '../../base/paths.ts';

type Call = (...values: number[]) => number;
type Module = Record<`_FPDF${string}`, Call> & { HEAPU8: Uint8Array; wasmExports: { malloc: Call; free: Call } };

const OUT_BYTES = 2_048;

export class Pdfium {
  /** Where a function may write its results. */
  readonly out: number;
  #view = new DataView<ArrayBufferLike>(new ArrayBuffer(0));

  constructor(private readonly module: Module) {
    this.out = module.wasmExports.malloc(OUT_BYTES);
  }

  /** `name` is the function's, after `FPDF`. */
  function(name: string): Call {
    return this.module[`_FPDF${name}`] as Call;
  }

  call(name: string, ...values: number[]): number {
    return this.function(name)(...values);
  }

  /** The memory is replaced whenever it grows. */
  get #memory(): DataView<ArrayBufferLike> {
    const { buffer } = this.module.HEAPU8;
    if (this.#view.buffer !== buffer) this.#view = new DataView(buffer);
    return this.#view;
  }

  float(index: number): number {
    return this.#memory.getFloat32(this.out + index * 4, true);
  }

  /** From a function that takes a buffer and its size, and returns how many bytes it needs. */
  text(write: (buffer: number, size: number) => number, encoding: BufferEncoding = 'utf16le'): string {
    const length = write(this.out, OUT_BYTES);
    return length > OUT_BYTES
      ? ''
      : Buffer.from(this.#memory.buffer, this.out, length).toString(encoding).replaceAll('\0', '');
  }

  withBytes<Value>(bytes: Uint8Array, use: (pointer: number) => Value): Value {
    const pointer = this.module.wasmExports.malloc(bytes.length);
    this.module.HEAPU8.set(bytes, pointer);
    try {
      return use(pointer);
    } finally {
      this.module.wasmExports.free(pointer);
    }
  }
}

export const pdfium = lazy(async () => {
  const library = await PDFiumLibrary.init({
    wasmBinary: new Uint8Array(readFileSync(vendorPath('pdfium.wasm'))).buffer,
  });
  return new Pdfium((library as unknown as { module: Module }).module);
});
