import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { AppError } from '../../base/errors.ts';

export const DEFAULT_MODEL = 'Xenova/all-MiniLM-L6-v2';

export const TOKENIZER = 'tokenizer.json';

/** Where publishers put ONNX weights. Eight-bit weights come first: they take half the time and memory. */
export const WEIGHTS = [
  'onnx/model_quantized.onnx',
  'onnx/model_quint8_avx2.onnx',
  'model_quantized.onnx',
  'onnx/model.onnx',
  'model.onnx',
];

/** Optional files that say how the model wants its input and output treated. */
export const SETTINGS_FILES = {
  model: 'config.json',
  tokenizer: 'tokenizer_config.json',
  pooling: '1_Pooling/config.json',
  prompts: 'config_sentence_transformers.json',
};

/** `key` follows from the files' bytes, so vectors of two models never mix, even under one name. */
export type ModelFiles = { folder: string; weights: string; key: string };

export const CHOOSE_ANOTHER = `Set FRAME_EMBEDDINGS to a model with ONNX weights, such as ${DEFAULT_MODEL}, or to off.`;

export const weightsIn = (folder: string): string | undefined =>
  WEIGHTS.map((name) => join(folder, name)).find((path) => existsSync(path) && statSync(path).isFile());

export async function sha256Of(...paths: string[]): Promise<string> {
  const hash = createHash('sha256');
  // A stream takes a new buffer for each piece, and the process would keep the memory of all of them.
  const buffer = Buffer.alloc(256 * 1024);
  for (const path of paths) {
    const file = await open(path);
    try {
      for (let read = await file.read(buffer); read.bytesRead > 0; read = await file.read(buffer)) {
        hash.update(buffer.subarray(0, read.bytesRead));
      }
    } finally {
      await file.close();
    }
  }
  return hash.digest('hex');
}

export async function readModelFolder(folder: string): Promise<ModelFiles> {
  const weights = weightsIn(folder);
  if (!weights || !existsSync(join(folder, TOKENIZER))) {
    const missing = weights ? TOKENIZER : 'model.onnx or onnx/model.onnx';
    const problem = existsSync(folder) ? `has no ${missing}` : 'does not exist';
    throw new AppError('model.incomplete', `The model folder ${folder} ${problem}.`, CHOOSE_ANOTHER);
  }
  const parts = [TOKENIZER, SETTINGS_FILES.pooling, SETTINGS_FILES.prompts].map((name) => join(folder, name));
  const digest = await sha256Of(weights, ...parts.filter((path) => existsSync(path)));
  return { folder, weights, key: digest.slice(0, 16) };
}
