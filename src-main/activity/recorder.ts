import type { Log } from '../base/log.ts';
import { Batches } from './batches.ts';
import type { CallLog } from './call-log.ts';
import type { CallRecord } from './call-record.ts';

const PRUNE_EVERY_MS = 3_600_000;

/** Where every call is logged, in the app and on the server. The app has one company. */
export class CallRecorder {
  readonly #batches = new Map<string, Batches<CallRecord>>();

  constructor(
    private readonly logOf: (company: string) => CallLog | Promise<CallLog>,
    private readonly log: Log,
  ) {}

  record(company: string, call: CallRecord): void {
    const batches = this.#batches.get(company) ?? this.#startBatches(company);
    this.#batches.set(company, batches);
    batches.add(call);
  }

  /** With all that has been recorded so far. */
  async callsOf(company: string): Promise<CallLog> {
    await this.#batches.get(company)?.flush();
    return this.logOf(company);
  }

  async flush(): Promise<void> {
    await Promise.all([...this.#batches.values()].map((batches) => batches.flush()));
  }

  #startBatches(company: string): Batches<CallRecord> {
    let prunedAt = 0;
    return new Batches(async (calls) => {
      const callLog = await this.logOf(company);
      await callLog.append(calls);
      if (Date.now() - prunedAt < PRUNE_EVERY_MS) return;
      prunedAt = Date.now();
      await callLog.prune();
    }, this.log);
  }
}
