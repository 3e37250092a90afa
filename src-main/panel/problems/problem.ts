import type { Page } from '../pages.ts';

/** A file that the window can restore or start anew. */
export type Repairable = 'brain' | 'calls' | 'settings';

export type Remedy =
  | { kind: 'open'; page: Page }
  | { kind: 'sign-in'; brain: string }
  | { kind: 'repair'; file: Repairable }
  | { kind: 'outbox' };

export type Problem = {
  /** Stays the same for as long as the problem lasts. */
  id: string;
  /** The name of the check that it stands in for in Diagnostics. */
  part: string;
  title: string;
  detail: string;
  remedy: Remedy;
  remedyLabel: string;
  /** The client whose problem this is, which the user may dismiss. */
  client?: string;
  notify?: boolean;
};

/** A problem as its own part announces it. */
export type Trouble = Omit<Problem, 'part'>;

export type Button = Pick<Problem, 'remedy' | 'remedyLabel'>;

export const openPage = (page: Page, remedyLabel: string): Button => ({ remedy: { kind: 'open', page }, remedyLabel });

export const repair = (file: Repairable, remedyLabel: string): Button => ({
  remedy: { kind: 'repair', file },
  remedyLabel,
});
