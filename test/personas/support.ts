import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { bundledFolder } from '../../src-main/personas/location.ts';
import { test as base, type connectInProcess } from '../support/fixtures.ts';

export const COMPLIANCE = 'head-of-compliance.md';
export const OPERATIONS = 'head-of-operations.md';
export const HARMLESS = "Renew the design tool's licences";
export const REGULATED = 'Pay merchants a day early for a fee';

/** `own` is a team's own copy of the personas, and `team` a client that uses it. */
export const test = base.extend<{ own: string; team: Awaited<ReturnType<typeof connectInProcess>> }>({
  async own({ folder }, use) {
    const own = join(folder, 'our personas');
    cpSync(bundledFolder(), own, { recursive: true });
    await use(own);
  },
  team: async ({ own, connect }, use) => use(await connect({ FRAME_PERSONAS_DIR: own })),
});
