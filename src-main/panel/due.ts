import { existsSync } from 'node:fs';
import { addDays, dayIn, startOfDay, timeZoneOf } from '../base/days.ts';
import { enabledGroups } from '../base/settings.ts';
import type { Host } from '../host/host.ts';
import type { BrainStatus, Brains } from './brains.ts';
import { windowCaller } from './window-caller.ts';
import type { WindowState } from './window-state.ts';

/** A server counts every read. */
const FRESH_MS = { local: 60_000, team: 15 * 60_000 };

/** At midnight the day's one notification would be spent on someone who is asleep. */
const MORNING_MS = 8 * 3_600_000;

export type DueCount = { day: string; overdue: number; today: number };

export const dueInWords = ({ overdue, today }: DueCount): string =>
  [overdue > 0 && `${overdue} overdue`, today > 0 && `${today} due today`].filter(Boolean).join(', ');

/** What is overdue or due today in the default brain, for the tray. */
export class Due {
  #last: { key: string; at: number; count: Promise<DueCount | undefined> } | undefined;

  constructor(
    private readonly host: Host,
    private readonly brains: Brains,
    private readonly kept: WindowState,
  ) {}

  /** Undefined when nothing is due. It never rejects: the status says what ails a brain. */
  count(brain: BrainStatus | undefined): Promise<DueCount | undefined> {
    return this.#cached(brain).catch(() => undefined);
  }

  /** The window has changed a commitment, or seen one change. */
  recount(): void {
    this.#last = undefined;
  }

  /** True once a day at most, also across restarts. */
  async takeNotice({ day }: DueCount): Promise<boolean> {
    const { preferences, notice } = this.kept;
    const isMorning = Date.now() >= Date.parse(startOfDay(day, this.#zone())) + MORNING_MS;
    if (preferences.get().dueNoticeOff || notice.get().day >= day || !isMorning) return false;
    return notice.set({ day }).then(
      () => true,
      () => false,
    );
  }

  #zone(): string {
    return timeZoneOf(windowCaller(this.host).settings);
  }

  async #cached(brain: BrainStatus | undefined): Promise<DueCount | undefined> {
    if (!brain || !enabledGroups(windowCaller(this.host).settings).includes('brain')) return undefined;
    // Counting must not create a brain, or start a sign-in.
    const { backup } = await this.host.group('brain');
    if (brain.access ? brain.access.state !== 'signed-in' : !existsSync(backup.brainPath)) return undefined;
    const day = dayIn(this.#zone());
    const key = `${brain.id} ${day}`;
    if (this.#last?.key !== key || Date.now() - this.#last.at > FRESH_MS[brain.access ? 'team' : 'local'])
      this.#last = { key, at: Date.now(), count: this.#read(day) };
    return this.#last.count;
  }

  async #read(day: string): Promise<DueCount | undefined> {
    const call = await this.brains.callIn('');
    const before = async (due_before: string): Promise<number> =>
      (await call('brain_list', { domain: '*', due_before, limit: 1 })).total;
    const all = await before(addDays(day, 1));
    if (all === 0) return undefined;
    const overdue = await before(day);
    return { day, overdue, today: all - overdue };
  }
}
