// Takes calls to a member's server, and before each one whatever waits in the outbox. Notes go one at a time, under a
// lock, and each leaves the outbox only when the server has answered. So after a crash only the first can be sent twice,
// and the server, which stores a repeated note once, answers with the same id.

import { AppError, messageOf, systemCode } from '../base/errors.ts';
import { newId } from '../base/ids.ts';
import type { Settings } from '../base/settings.ts';
import type { Call, Tool, ToolResult } from '../base/tool.ts';
import type { Membership } from './membership.ts';
import type { Memberships } from './memberships.ts';
import { isOutage } from './outage.ts';
import { isQueuedId, Outbox, type QueuedNote, writtenAt } from './outbox.ts';

const RETRY_MS = 15_000;

const REMEMBER = { name: 'brain_remember', effect: 'write' } as const;

/** These pass, or have a button of their own, and say nothing against the note. */
const PASSING =
  /^(auth\.|outbox\.(busy|other-account)|request\.too-many|bridge\.(rate-limited|not-a-brain|redirected)|database\.|disk\.)/;

type Input = Record<string, unknown>;

/** `reason` is why the note waits. */
export type Queued = { id: string; queued: true; reason: string };

export class Courier {
  readonly outbox: Outbox;
  /** By sender. */
  readonly #deliveries = new Map<string, Promise<void>>();
  readonly #retries = new Map<string, NodeJS.Timeout>();
  readonly #closing = new AbortController();

  constructor(
    private readonly memberships: Memberships,
    home: string,
  ) {
    this.outbox = new Outbox(home);
  }

  senderOf(settings: Settings): Promise<string | undefined> {
    return this.memberships.of(settings).sender(settings);
  }

  /** The notes of this server and account that are still to be delivered, oldest first. */
  async waiting(settings: Settings): Promise<QueuedNote[]> {
    const server = this.memberships.of(settings).server.address.name;
    const notes = this.outbox.notes().filter((note) => note.server === server && !note.refusal);
    // Learning the sender may take the keychain.
    const sender = notes.length > 0 && (await this.senderOf(settings));
    return notes.filter((note) => note.sender === sender);
  }

  async call(tool: Pick<Tool, 'name' | 'effect'>, input: Input, call: Call): Promise<ToolResult> {
    await this.deliver(call.settings).catch((error: unknown) => {
      // Only a new note has to keep its place behind those that another process is sending.
      if (systemCode(error) !== 'outbox.busy' || tool.name === REMEMBER.name) throw error;
    });
    const member = this.memberships.of(call.settings);
    const given = this.#withServerIds(input);
    return member.send(call.settings, (bearer) => member.server.callTool(tool, bearer, { ...call, given }));
  }

  /** Sends a note, or queues it if the server cannot take it now. With nobody signed in, there is no account to queue it for. */
  async remember(given: Input, call: Call): Promise<ToolResult | Queued> {
    const { settings, client } = call;
    const key = newId();
    try {
      return await this.call(REMEMBER, given, { ...call, delivery: { key } });
    } catch (error) {
      const mayWait = isOutage(error) || systemCode(error) === 'outbox.busy';
      const sender = mayWait && !call.signal?.aborted && (await this.senderOf(settings));
      if (!sender) throw error;
      const input = { ...given, domain: `${given.domain ?? ''}`.trim() || settings.BRAIN_DEFAULT_DOMAIN };
      const server = this.memberships.of(settings).server.address.name;
      const id = await this.outbox.add({ sender, server, client, input, key });
      this.#retryLater(sender, settings);
      return { id, queued: true, reason: messageOf(error) };
    }
  }

  /** Rejects with the reason if any note is left waiting. One that the server refuses is set aside for the user. */
  async deliver(settings: Settings): Promise<void> {
    const sender = (await this.waiting(settings))[0]?.sender;
    if (!sender) return;
    const delivery =
      this.#deliveries.get(sender) ??
      this.outbox.locked(sender, () => this.#deliverAll(settings)).finally(() => this.#deliveries.delete(sender));
    this.#deliveries.set(sender, delivery);
    await delivery.catch((error: unknown) => {
      this.#retryLater(sender, settings);
      throw error;
    });
  }

  /** For the app, which may start with notes that another process left. It can be called as often as the status is read. */
  async deliverSoon(settings: Settings): Promise<void> {
    const sender = (await this.waiting(settings))[0]?.sender;
    if (sender && !this.#retries.has(sender)) this.deliver(settings).catch(() => {});
  }

  /** Changes a note while nobody is sending it. Undefined if it has left the outbox. */
  async withNote<Value>(id: string, change: (note: QueuedNote) => Promise<Value>): Promise<Value | undefined> {
    const find = (): QueuedNote | undefined => this.outbox.notes().find((note) => note.id === id);
    const seen = find();
    return (
      seen &&
      this.outbox.locked(seen.sender, async () => {
        const note = find();
        return note && change(note);
      })
    );
  }

  async close(): Promise<void> {
    this.#closing.abort();
    for (const timer of this.#retries.values()) clearTimeout(timer);
    await Promise.allSettled(this.#deliveries.values());
  }

  async #deliverAll(settings: Settings): Promise<void> {
    const member = this.memberships.of(settings);
    for (let notes = await this.waiting(settings); notes.length > 0; notes = await this.waiting(settings)) {
      for (const note of notes) {
        const outcome = await this.#send(member, note, settings).catch((error: unknown) => {
          if (error instanceof AppError && !PASSING.test(error.code) && !isOutage(error)) return error;
          throw error;
        });
        if (outcome instanceof AppError) await this.outbox.save({ ...note, key: undefined, refusal: outcome.toJSON() });
        else await this.outbox.markDelivered(note, outcome);
      }
    }
    this.outbox.dropOldReceipts();
  }

  /** Returns the id that the server gave the note. */
  async #send(member: Membership, note: QueuedNote, settings: Settings): Promise<string> {
    const { sender, client, input, key = newId() } = note;
    const call: Call = {
      client,
      cwd: '',
      // The note has the domain of the client that wrote it.
      settings: { ...settings, BRAIN_DEFAULT_DOMAIN: undefined },
      signal: this.#closing.signal,
      given: this.#withServerIds(input),
      delivery: { key, writtenAt: writtenAt(note) },
    };
    const { structuredContent, content } = await member.send(settings, async (bearer) => {
      if ((await member.sender(settings)) === sender) return member.server.callTool(REMEMBER, bearer, call);
      throw new AppError('outbox.other-account', 'The account changed while notes were being sent.', 'Try again.');
    });
    if (typeof structuredContent?.id === 'string') return structuredContent.id;
    const said = content.find((part) => part.type === 'text')?.text.slice(0, 500);
    throw new AppError('bridge.refused', `The server did not store it: ${said}`, 'Tell whoever runs the server.');
  }

  #withServerIds(input: Input): Input {
    const translate = (value: unknown): unknown => {
      if (Array.isArray(value)) return value.map(translate);
      if (!isQueuedId(value)) return value;
      const id = this.outbox.deliveredAs(value);
      if (id) return id;
      const message = `The note ${value} has not reached the team's brain.`;
      throw new AppError('memory.not-found', message, 'If it was refused, it is on the Home page of Frame Companion.');
    };
    return Object.fromEntries(Object.entries(input).map(([name, value]) => [name, translate(value)]));
  }

  #retryLater(sender: string, settings: Settings): void {
    if (this.#retries.has(sender) || this.#closing.signal.aborted) return;
    const retry = (): void => {
      this.#retries.delete(sender);
      // Asking again would raise the keychain's password prompt again.
      if (this.memberships.of(settings).status(settings).problem?.code !== 'auth.keychain-locked')
        this.deliver(settings).catch(() => {});
    };
    this.#retries.set(sender, setTimeout(retry, RETRY_MS).unref());
  }
}
