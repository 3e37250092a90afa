// The tables of languages take some 80 MB, which a thread gives back when it ends.
import { serveJobs } from '../base/worker.ts';
import { unreadIn } from './language.ts';

const jobs = { unreadIn };

export type LanguageJobs = typeof jobs;
serveJobs(jobs);
