import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import type * as Onnx from 'onnxruntime-web/wasm';
import { uninterrupted } from '../../base/native-calls.ts';
import { vendorPath } from '../../base/paths.ts';

type Runtime = Pick<typeof Onnx, 'env' | 'InferenceSession' | 'Tensor'>;

/** Runs the model on one text's tokens. */
export type Session = (ids: number[]) => Promise<Pick<Onnx.Tensor, 'data' | 'dims'>>;

/** Later releases of the addon send usage reports to its maker, so no other is used. */
const NATIVE_VERSION = '1.27.0';

const OPTIONS = {
  // At least half of the cores are left to the user. WebAssembly has one thread whatever this says.
  intraOpNumThreads: availableParallelism() >= 4 ? 2 : 1,
  interOpNumThreads: 1,
  // The second thread would otherwise keep a core busy for a while after each text.
  extra: { session: { force_spinning_stop: '1' } },
  // The arena would keep the memory of the longest text for good.
  enableCpuMemArena: false,
};

export async function nativeRuntime(): Promise<Runtime> {
  const runtime = (await uninterrupted(() => import('onnxruntime-node'))).default as unknown as Runtime;
  if (runtime.env.versions.node !== NATIVE_VERSION) throw new Error(`onnxruntime-node is not ${NATIVE_VERSION}`);
  return runtime;
}

export async function portableRuntime(): Promise<Runtime> {
  const runtime = await import('onnxruntime-web/wasm');
  const { wasm } = runtime.env;
  wasm.numThreads = 1;
  wasm.wasmPaths = { mjs: pathToFileURL(vendorPath('ort-wasm-simd-threaded.mjs')).href };
  wasm.wasmBinary = await readFile(vendorPath('ort-wasm-simd-threaded.wasm'));
  return runtime;
}

/** Both run the same weights, so their vectors can stand in one index. */
export const fastestRuntime = (): Promise<Runtime> => nativeRuntime().catch(portableRuntime);

export async function startSession(weights: string, { env, InferenceSession, Tensor }: Runtime): Promise<Session> {
  env.logLevel = 'error';
  // The addon opens the file itself, which saves two copies of it that the process would never give back.
  const model = env.versions.node ? weights : await readFile(weights);
  const session = await uninterrupted(() => InferenceSession.create(model as string, OPTIONS));
  return async (ids) => {
    const valuesOf: Record<string, number[]> = { input_ids: ids, attention_mask: ids.map(() => 1) };
    const feeds = session.inputNames.map((name) => {
      const values = BigInt64Array.from(valuesOf[name] ?? ids.map(() => 0), BigInt);
      return [name, new Tensor('int64', values, [1, ids.length])];
    });
    const outputs = await uninterrupted(() => session.run(Object.fromEntries(feeds)));
    return (outputs.sentence_embedding ?? Object.values(outputs)[0]) as Onnx.Tensor;
  };
}
