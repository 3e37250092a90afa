import { AppError, messageOf } from '../../base/errors.ts';
import { serveJobs } from '../../base/worker.ts';
import { Encoder } from './encoder.ts';
import { CHOOSE_ANOTHER, type ModelFiles, readModelFolder } from './model-files.ts';
import { dot } from './vector-math.ts';

export type QueryVector = {
  vector: Float32Array;
  /** The cosine that this model gives to unrelated texts: near 0 for some models, 0.7 for others. */
  unrelated: number;
  fluency: number;
};

const UNRELATED_QUESTIONS = ['Who owns the boat?', 'When is lunch?', 'Why did prices fall?'];
const UNRELATED_NOTES = ['The wall is blue.', 'Snakes shed their skin.', 'He plays the piano.'];

let loading: Promise<{ encoder: Encoder; unrelated: number }> | undefined;

async function load(files: ModelFiles): NonNullable<typeof loading> {
  // The thread may start long after the key was taken, and other files would make other vectors under that key.
  if ((await readModelFolder(files.folder)).key !== files.key) {
    throw new AppError('model.changed', `The model in ${files.folder} has changed.`, 'Wait: it is being read again.');
  }
  try {
    const encoder = await Encoder.load(files);
    const questions: Float32Array[] = [];
    for (const text of UNRELATED_QUESTIONS) questions.push(await encoder.embed(text, 'query'));
    let sum = 0;
    for (const text of UNRELATED_NOTES) {
      const note = await encoder.embed(text, 'passage');
      for (const question of questions) sum += dot(question, note);
    }
    return { encoder, unrelated: sum / (UNRELATED_QUESTIONS.length * UNRELATED_NOTES.length) };
  } catch (cause) {
    const message = `The model in ${files.folder} does not run: ${messageOf(cause).slice(0, 300)}`;
    throw new AppError('model.broken', message, `If it was downloaded, delete that folder. ${CHOOSE_ANOTHER}`);
  }
}

/** A thread serves one model. */
function loaded(files: ModelFiles): NonNullable<typeof loading> {
  loading ??= load(files);
  return loading;
}

const jobs = {
  async query({ files, text }: { files: ModelFiles; text: string }): Promise<QueryVector> {
    const { encoder, unrelated } = await loaded(files);
    return { vector: await encoder.embed(text, 'query'), unrelated, fluency: encoder.fluency(text) };
  },

  // One text a run: padding a batch costs more than it saves here, and a vector never depends on its batch.
  async passages({ files, texts }: { files: ModelFiles; texts: string[] }): Promise<(Float32Array | undefined)[]> {
    const { encoder } = await loaded(files);
    const vectors: (Float32Array | undefined)[] = [];
    for (const text of texts) vectors.push(encoder.canRead(text) ? await encoder.embed(text, 'passage') : undefined);
    return vectors;
  },
};

export type EmbedderJobs = typeof jobs;

serveJobs(jobs);
