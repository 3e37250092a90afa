import { serveJobs } from '../base/worker.ts';
import { textJobs } from './text-jobs.ts';

serveJobs(textJobs);
