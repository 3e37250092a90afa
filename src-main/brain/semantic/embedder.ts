import type { Log } from '../../base/log.ts';
import type { ModelFiles } from './model-files.ts';

/** What an indexer needs of a model. */
export type Embedder = {
  readonly log: Log;
  files(): Promise<ModelFiles>;
  /** No vector for a text that the model cannot read. */
  embedPassages(texts: string[]): Promise<(Float32Array | undefined)[]>;
};
