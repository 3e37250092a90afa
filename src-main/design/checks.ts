import type { Check } from '../base/tool.ts';
import type { RecentFile } from './files/history.ts';
import { lockOwner, removalAdvice } from './files/lock.ts';

export function leftoverLock({ path }: RecentFile): Check[] {
  const owner = lockOwner(path);
  if (owner?.running !== false) return [];
  const detail = `${path} is locked by process ${owner.pid}, which is no longer running.`;
  return [{ name: 'Design lock', status: 'warn', detail, fix: `To edit it again, ${removalAdvice(owner.lockPath)}.` }];
}
