import { sql } from 'kysely';
import { AppError, expectedError } from '../../base/errors.ts';
import { attachToMemory, checkMemory, insertMemories, type NewMemory, type Stored } from '../memories/remember.ts';
import { ALL_DOMAINS } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import { badRow, type Counted, type Entry, type ImportContext, OrderNeeded, type Step } from './steps.ts';

// A transaction is short enough for other writers to wait, and a slice of it for this process's other calls.
const MAX_BATCH_WEIGHT = 3_000;
const MAX_SLICE_WEIGHT = 300;
const CHARACTERS_PER_WEIGHT = 300;
const WEIGHT_OF_SINGLE_STEP = 5;
const MAX_LISTED_PROBLEMS = 1_000;

export type Problem = { file?: string; line?: number; message: string };

export type ImportReport = {
  /** A doc counts once, however many revisions it gained. */
  added: Record<Counted, number>;
  /** Rows that the brain held already. */
  existing: number;
  failed: number;
  problems: Problem[];
  ignored_columns: string[];
};

type Queued = { entry: Entry; step: Step };
type QueuedMemory = { entry: Entry; domain: string; memory: NewMemory };

const standsAlone = ({ supersedes, triples }: NewMemory): boolean => !supersedes && !triples?.length;

function weightOf(step: Step): number {
  if (!('memory' in step)) return WEIGHT_OF_SINGLE_STEP + (step.size ?? 0) / CHARACTERS_PER_WEIGHT;
  return (standsAlone(step.memory) ? 1 : WEIGHT_OF_SINGLE_STEP) + step.memory.content.length / CHARACTERS_PER_WEIGHT;
}

/** Writes rows in batches, in the order of the file, and counts what became of them. */
export class Importer {
  readonly #added: Record<Counted, number> = { memories: 0, links: 0, facts: 0, docs: 0 };
  readonly #problems: Problem[] = [];
  /** For each thing that comes in several steps, whether any of them added to it. */
  readonly #wholes = new Map<string, boolean>();
  #existing = 0;
  #failed = 0;
  #queue: Queued[] = [];
  #weight = 0;

  constructor(
    private readonly store: Store,
    private readonly context: ImportContext,
  ) {}

  get full(): boolean {
    return this.#weight >= MAX_BATCH_WEIGHT;
  }

  /** False, with nothing taken, if the row has a date that only the file's other rows can settle. */
  take(entry: Entry): boolean {
    try {
      const steps = entry.steps();
      for (const step of steps) {
        if (!('memory' in step)) continue;
        if (step.domain === ALL_DOMAINS) throw badRow('domain: * is only for searches.');
        checkMemory(step.memory);
      }
      for (const step of steps) {
        this.#queue.push({ entry, step });
        this.#weight += weightOf(step);
      }
    } catch (error) {
      if (error instanceof OrderNeeded) return false;
      this.#refuse(entry, expectedError(error) ?? error);
      this.#weight++;
    }
    return true;
  }

  async flush(): Promise<void> {
    const queue = this.#queue.splice(0);
    this.#weight = 0;
    await this.store.write(async (store) => {
      const plain: QueuedMemory[] = [];
      let sliceWeight = 0;
      for (const { entry, step } of queue) {
        if ('memory' in step && standsAlone(step.memory)) plain.push({ entry, ...step });
        else {
          await this.#insertTogether(store, plain.splice(0));
          await this.#applyAlone(store, entry, step);
        }
        sliceWeight += weightOf(step);
        if (sliceWeight < MAX_SLICE_WEIGHT) continue;
        sliceWeight = 0;
        await this.#insertTogether(store, plain.splice(0));
      }
      await this.#insertTogether(store, plain);
    });
  }

  report(): ImportReport {
    return {
      added: this.#added,
      existing: this.#existing,
      failed: this.#failed,
      problems: this.#problems.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0)),
      ignored_columns: [...this.context.ignoredColumns],
    };
  }

  async #insertTogether(store: Store, queued: QueuedMemory[]): Promise<void> {
    for (const domain of new Set(queued.map((row) => row.domain))) {
      const rows = queued.filter((row) => row.domain === domain);
      const stored = await insertMemories(
        store,
        domain,
        rows.map(({ memory }) => memory),
      );
      rows.forEach(({ entry, memory }, at) => {
        try {
          this.#count('memories', this.#accept(memory, stored[at] as Stored));
        } catch (error) {
          this.#refuse(entry, error);
        }
      });
    }
  }

  /** A step that fails halfway leaves nothing behind. */
  async #applyAlone(store: Store, entry: Entry, step: Step): Promise<void> {
    await sql`savepoint import_step`.execute(store.db);
    try {
      if ('memory' in step) {
        const [stored] = (await insertMemories(store, step.domain, [step.memory])) as [Stored];
        const created = this.#accept(step.memory, stored);
        const { supersedes } = step.memory;
        const memory = { ...step.memory, supersedes: this.context.renamed.get(supersedes ?? '') ?? supersedes };
        if (created) this.#added.facts += await attachToMemory(store, step.domain, stored.seq, memory);
        this.#count('memories', created);
      } else {
        this.#count(step.counts, await step.apply(store), step.partOf);
      }
    } catch (error) {
      this.#refuse(entry, error);
      await sql`rollback to savepoint import_step`.execute(store.db);
    }
    await sql`release savepoint import_step`.execute(store.db);
  }

  #accept({ id }: NewMemory, stored: Stored): boolean {
    if (stored.differs) throw badRow(`Another memory already has the id ${id}.`);
    if (id && id !== stored.id) this.context.renamed.set(id, stored.id);
    return stored.created;
  }

  #count(kind: Counted | undefined, added: boolean, whole?: string): void {
    if (whole !== undefined) {
      const wasAdded = this.#wholes.get(whole);
      if (wasAdded || wasAdded === added) return;
      if (wasAdded === false) this.#existing--;
      this.#wholes.set(whole, added);
    }
    if (kind && added) this.#added[kind]++;
    else if (kind) this.#existing++;
  }

  /** Any other error, such as a full disk, is not this row's fault and ends the import. */
  #refuse({ line }: Entry, error: unknown): void {
    if (!(error instanceof AppError)) throw error;
    const message = error.code === 'import.bad-row' ? error.message : `${error.message} ${error.fix}`;
    if (this.#failed++ < MAX_LISTED_PROBLEMS) this.#problems.push({ line, message });
  }
}
