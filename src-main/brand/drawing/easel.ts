import { Workers } from '../../base/worker.ts';
import type { Drawn, Order } from './drawing.ts';
import type { DrawingJobs } from './drawing.worker.ts';

const KEPT_DRAWINGS = 500;

/** Draws in a thread that can be stopped, and remembers, since a preview asks again at every keystroke. */
export class Easel {
  readonly #workers = new Workers<DrawingJobs>('drawing', 60_000);
  readonly #kept = new Map<string, Drawn>();

  constructor(private readonly limitsMs = { drawing: 10_000, document: 30_000 }) {}

  async drawAll(orders: Order[]): Promise<Drawn[]> {
    const deadline = performance.now() + this.limitsMs.document;
    const late = { problem: `the document's drawings together took over ${this.limitsMs.document / 1000} seconds` };
    const drawn: Drawn[] = [];
    for (const order of orders) {
      const key = JSON.stringify(order);
      const drawing = this.#kept.get(key) ?? (performance.now() < deadline ? await this.#draw(order) : late);
      if (drawing !== late) this.#kept.set(key, drawing);
      drawn.push(drawing);
    }
    for (const key of [...this.#kept.keys()].slice(0, -KEPT_DRAWINGS)) this.#kept.delete(key);
    return drawn;
  }

  #draw(order: Order): Promise<Drawn> {
    return this.#workers.lend({ long: false }, async (worker) => {
      await worker.run('load', order.kind);
      const timer = setTimeout(() => worker.release(), this.limitsMs.drawing);
      return worker
        .run('draw', order)
        .catch(() => ({ problem: `it was stopped after ${this.limitsMs.drawing / 1000} seconds; split it up` }))
        .finally(() => clearTimeout(timer));
    });
  }
}
