import { serveJobs } from '../../base/worker.ts';
import { passagesOf } from './passages.ts';

const jobs = { cut: ({ source, title }: { source: string; title: string }) => passagesOf(source, title) };

export type PassageJobs = typeof jobs;
serveJobs(jobs);
