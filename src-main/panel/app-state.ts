import type { BrainStatus } from './brains.ts';
import type { Problem } from './problems/problem.ts';

export const STATE_WORDS = {
  ready: 'Ready',
  starting: 'Starting…',
  'sign-in': 'Sign-in needed',
  attention: 'Needs attention',
};

export type AppState = keyof typeof STATE_WORDS;

export type Status = { state: AppState; words: string; problems: Problem[]; brains: BrainStatus[] };

export const STARTING: Status = { state: 'starting', words: STATE_WORDS.starting, problems: [], brains: [] };
