import { serveJobs } from '../../base/worker.ts';
import { passagesOf } from './passages.ts';

const jobs = { cut: (input: Parameters<typeof passagesOf>) => passagesOf(...input) };

export type PassageJobs = typeof jobs;
serveJobs(jobs);
