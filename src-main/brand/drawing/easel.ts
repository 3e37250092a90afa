import { Workers } from '../../base/worker.ts';
import type { Drawn, Order } from './drawing.ts';
import type { DrawingJobs } from './drawing.worker.ts';

const KEPT_DRAWINGS = 500;

const CHECK_EVERY_MS = 200;

/** Milliseconds of work since it was started. Time spent waiting for a busy machine does not make a drawing a runaway. */
function stopwatch(): () => number {
  const [started, used] = [performance.now(), process.cpuUsage()];
  return () => Math.min(performance.now() - started, process.cpuUsage(used).user / 1000);
}

/** Draws in a thread that can be stopped, and remembers, since a preview asks again at every keystroke. */
export class Easel {
  readonly #workers = new Workers<DrawingJobs>('drawing', 60_000, { maxOldGenerationSizeMb: 512 });
  readonly #kept = new Map<string, Drawn>();

  constructor(private readonly limitsMs = { drawing: 10_000, document: 30_000 }) {}

  async drawAll(orders: Order[]): Promise<Drawn[]> {
    const spent = stopwatch();
    const late = { problem: `the document's drawings together took over ${this.limitsMs.document / 1000} seconds` };
    const drawn: Drawn[] = [];
    for (const order of orders) {
      const key = JSON.stringify(order);
      const drawing = this.#kept.get(key) ?? (spent() < this.limitsMs.document ? await this.#draw(order) : late);
      if (drawing !== late) this.#kept.set(key, drawing);
      drawn.push(drawing);
    }
    for (const key of [...this.#kept.keys()].slice(0, -KEPT_DRAWINGS)) this.#kept.delete(key);
    return drawn;
  }

  #draw(order: Order): Promise<Drawn> {
    return this.#workers.lend({ long: false }, async (worker) => {
      await worker.run('load', order.kind);
      const spent = stopwatch();
      const timer = setInterval(() => spent() > this.limitsMs.drawing && worker.release(), CHECK_EVERY_MS);
      return worker
        .run('draw', order)
        .catch(() => ({ problem: 'it took too much time or memory, and was stopped; split it up' }))
        .finally(() => clearInterval(timer));
    });
  }
}
