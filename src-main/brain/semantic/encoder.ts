import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Tokenizer } from '@huggingface/tokenizers';
import { type ModelFiles, SETTINGS_FILES, TOKENIZER } from './model-files.ts';
import { fastestRuntime, type Session, startSession } from './runtime.ts';
import { normalize } from './vector-math.ts';

/** Small models are trained on this many tokens. It also bounds how long a query waits for the thread. */
const WINDOW_TOKENS = 128;

/** A vocabulary this large was made for many languages. */
const MULTILINGUAL_VOCABULARY = 100_000;

type Manners = { firstToken: boolean; query: string; passage: string };

async function readJson<Shape>(folder: string, name: string): Promise<Partial<Shape>> {
  const path = join(folder, name);
  return existsSync(path) ? JSON.parse(new TextDecoder().decode(await readFile(path))) : {};
}

/** ONNX exports often leave out the files that state pooling and prompts, so two common families are known by name. */
async function readManners(folder: string): Promise<Manners> {
  const { _name_or_path: name = '' } = await readJson<{ _name_or_path: string }>(folder, SETTINGS_FILES.model);
  const pooling = await readJson<{ pooling_mode_cls_token: boolean }>(folder, SETTINGS_FILES.pooling);
  const { prompts } = await readJson<{ prompts: Record<string, string> }>(folder, SETTINGS_FILES.prompts);
  const isE5 = /\be5-/i.test(name);
  return {
    firstToken: pooling.pooling_mode_cls_token ?? /\bbge-/i.test(name),
    query: prompts?.query ?? (isE5 ? 'query: ' : ''),
    passage: prompts?.passage ?? prompts?.document ?? (isE5 ? 'passage: ' : ''),
  };
}

const firstWords = (text: string): string[] =>
  text.match(/\p{Script=Han}|[^\P{L}\p{Script=Han}]+/gu)?.slice(0, WINDOW_TOKENS) ?? [];

/** A sentence-embedding model, in the thread that runs it. */
export class Encoder {
  readonly #multilingual: boolean;

  private constructor(
    private readonly session: Session,
    private readonly tokenizer: Tokenizer,
    private readonly manners: Manners,
  ) {
    this.#multilingual = tokenizer.id_to_token(MULTILINGUAL_VOCABULARY) !== undefined;
  }

  static async load({ folder, weights }: ModelFiles, runtime = fastestRuntime()): Promise<Encoder> {
    const tokenizer = new Tokenizer(
      await readJson<object>(folder, TOKENIZER),
      await readJson<object>(folder, SETTINGS_FILES.tokenizer),
    );
    return new Encoder(await startSession(weights, await runtime), tokenizer, await readManners(folder));
  }

  /** A unit vector. A long text is read in windows, so that none of it is cut off. */
  async embed(text: string, role: 'query' | 'passage'): Promise<Float32Array> {
    const frame = this.tokenizer.encode(this.manners[role]).ids;
    const ids = this.#idsOf(text);
    const windows = role === 'query' ? 1 : Math.max(1, Math.ceil(ids.length / WINDOW_TOKENS));
    const size = Math.min(WINDOW_TOKENS, Math.ceil(ids.length / windows));
    let sum: Float32Array | undefined;
    for (let window = 0; window < windows; window++) {
      // A query that has arrived meanwhile runs here.
      if (role === 'passage') await nextTurn();
      const vector = await this.#run(frame.toSpliced(-1, 0, ...ids.slice(window * size, (window + 1) * size)));
      sum = sum?.map((value, at) => value + (vector[at] as number)) ?? vector;
    }
    return normalize(sum as Float32Array);
  }

  /**
   * From 0 to 1: how far the text is in a language that the model knows. It breaks the words of any other into
   * pieces, and then finds all texts of that language alike.
   */
  fluency(text: string): number {
    if (this.#multilingual) return 1;
    const words = firstWords(text);
    const unreadable = words.filter((word) => this.#isUnreadable(word));
    const whole = words.filter((word) => !unreadable.includes(word) && this.#idsOf(word).length === 1);
    // One or two rare words say little about the language, so a short text gets the benefit of the doubt.
    const share = (whole.length - unreadable.length + 3) / (words.length + 3);
    return Math.min(1, Math.max(0, (share - 0.55) / 0.2));
  }

  /** False for text that is mostly in a script which the model lacks. That costs the most to embed, and helps the least. */
  canRead(text: string): boolean {
    if (this.#multilingual) return true;
    const words = firstWords(text);
    return (
      words.filter((word) => /\P{Script=Latin}/u.test(word) && this.#isUnreadable(word)).length <= words.length / 2
    );
  }

  #isUnreadable(word: string): boolean {
    const ids = this.#idsOf(word);
    return (
      ids.some((id) => id === this.tokenizer.model?.unk_token_id) || (word.length > 3 && ids.length > 0.7 * word.length)
    );
  }

  #idsOf(text: string): number[] {
    return this.tokenizer.encode(text, { add_special_tokens: false }).ids;
  }

  async #run(ids: number[]): Promise<Float32Array> {
    const { data, dims } = await this.session(ids);
    const pooled = new Float32Array(dims.at(-1) ?? 0);
    const end = this.manners.firstToken ? pooled.length : data.length;
    for (let at = 0; at < end; at++) (pooled[at % pooled.length] as number) += data[at] as number;
    return normalize(pooled);
  }
}
