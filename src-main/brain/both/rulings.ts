import { ALIKE, MAX_ALIKE, MAX_VETOED, onTasks, type Ruling, type RulingsFound, taskKey } from '../rulings/rulings.ts';
import { tellingTerms } from './parts.ts';

/** Like tasks are looked for among this many pages of the latest rulings. */
const PAGES = 5;

type List = (request: { task_key?: string; cursor?: string }) => Promise<{ rulings: Ruling[]; next_cursor?: string }>;

async function pagesOf(list: List, task_key?: string): Promise<Ruling[]> {
  const all: Ruling[] = [];
  let cursor: string | undefined;
  for (let page = 0; page === 0 || (cursor && (task_key || page < PAGES)); page++) {
    const { rulings, next_cursor } = await list({ task_key, cursor });
    all.push(...rulings);
    cursor = next_cursor;
  }
  return all;
}

/** A team's rulings on a task and on like ones. The task may never be shared, so the server is told only its hash. */
export async function rulingsUntold(list: List, task: string): Promise<RulingsFound> {
  const task_key = taskKey(task);
  const [same, latest] = await Promise.all([pagesOf(list, task_key), pagesOf(list)]);
  const asked = [...tellingTerms(task)];
  const coverage = new Map<string, number>();
  for (const other of latest.filter((ruling) => ruling.task_key !== task_key)) {
    const held = tellingTerms(other.task);
    coverage.set(other.task_key, asked.filter((term) => held.has(term)).length / (asked.length || 1));
  }
  const nearest = [...coverage].sort((a, b) => b[1] - a[1]);
  const alike = nearest.flatMap(([key, share]) => (share >= ALIKE.coverage ? key : []));
  const withVeto = new Set(
    latest.flatMap(({ ruling, overrides, task_key }) => (ruling === 'veto' || overrides ? task_key : [])),
  );
  const vetoed = nearest.flatMap(([key]) => (withVeto.has(key) ? key : []));
  return {
    task_key,
    rulings: [...same, ...onTasks(alike.slice(0, MAX_ALIKE), latest)],
    vetoed: onTasks(vetoed.slice(0, MAX_VETOED), latest),
  };
}
