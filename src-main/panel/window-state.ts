import * as z from 'zod';
import { type Desk, desk, EMPTY_DESK } from './desk.ts';
import { Kept } from './kept.ts';

export const preferences = z.object({
  theme: z.enum(['system', 'light', 'dark']),
  /** The steps of the first run that leave no other trace. */
  brainChosen: z.boolean(),
  setUp: z.boolean(),
  dueNoticeOff: z.boolean().optional(),
});

/** The last day on which the user was told what is due. */
const notice = z.object({ day: z.string() });

export type WindowState = {
  notice: Kept<z.output<typeof notice>>;
  preferences: Kept<z.output<typeof preferences>>;
  desk: Kept<Desk>;
};

export const windowState = (home: string): WindowState => ({
  preferences: new Kept(home, 'preferences', preferences, { theme: 'system', brainChosen: false, setUp: false }),
  notice: new Kept(home, 'notice', notice, { day: '' }),
  desk: new Kept(home, 'drafts', desk, EMPTY_DESK),
});
