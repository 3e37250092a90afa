import { statSync } from 'node:fs';
import { clearDamage, damagedAt } from '../../base/sqlite-repair.ts';

/** Whether a database is damaged. Any process may mark it as damaged; this removes the mark once the file verifies. */
export class DamageWatch {
  #verifiedAt = 0;

  constructor(
    private readonly path: string,
    private readonly verify: () => Promise<void>,
  ) {}

  /** Never waits. A damaged file is read again in the background when it changes, since someone may have mended it. */
  isFound(): boolean {
    const since = damagedAt(this.path);
    if (since === undefined) return false;
    if (Math.max(since, statSync(this.path).ctimeMs) > this.#verifiedAt) {
      this.#verifiedAt = Date.now();
      this.verify()
        .then(() => clearDamage(this.path))
        .catch(() => {});
    }
    return true;
  }
}
