import { messageOf } from '../../base/errors.ts';
import { serveJobs } from '../../base/worker.ts';
import type { Drawing, DrawingKind, Drawn, Order } from './drawing.ts';

const MAX_SOURCE_LENGTH = 20_000;

async function drawerOf(kind: DrawingKind): Promise<(order: Order) => Drawing> {
  if (kind === 'chart') return (await import('./chart.ts')).drawChart;
  if (kind === 'mermaid') return (await import('./diagram.ts')).drawDiagram;
  return (await import('./formula.ts')).drawFormula;
}

const jobs = {
  /** Apart from drawing, whose time is limited. */
  load: async (kind: DrawingKind): Promise<void> => void (await drawerOf(kind)),
  async draw(order: Order): Promise<Drawn> {
    if (order.source.length > MAX_SOURCE_LENGTH) return { problem: 'it is over the limit of 20,000 characters' };
    try {
      return (await drawerOf(order.kind))(order);
    } catch (error) {
      return { problem: messageOf(error).replace(/\.$/, '').slice(0, 200) };
    }
  },
};

export type DrawingJobs = typeof jobs;
serveJobs(jobs);
