import { AppError } from '../base/errors.ts';
import type { Settings } from '../base/settings.ts';
import type { InputOf } from '../host/call.ts';
import type { QueuedNote } from '../remote/outbox.ts';
import type { Panel } from './panel.ts';

type Parts = Pick<Panel, 'host' | 'brains'>;

/** `sendsAs` says who would send it: the account that wrote it, another that is now in use on its server, or nobody. */
export type OutboxNote = Pick<QueuedNote, 'id' | 'queued_at'> & {
  content: string;
  server: string;
  refusal?: string;
  sendsAs?: 'same' | 'other';
};

export const serverOf = ({ server }: QueuedNote): string => server.replace(/^https?:\/\//, '');

/** The settings of each account that this computer uses on the note's server. */
export async function accountsFor({ host, brains }: Parts, { server }: QueuedNote): Promise<Settings[]> {
  const usable = (await brains.list()).filter(
    // Asking again would raise the keychain's password prompt again.
    ({ access }) => access?.server === server && access.problem?.code !== 'auth.keychain-locked',
  );
  return Promise.all(usable.map(async ({ id }) => host.caller(await brains.origin(id)).settings));
}

async function senderFor(parts: Parts, note: QueuedNote): Promise<{ settings: Settings; sender: string } | undefined> {
  const courier = await (await parts.host.remote()).courier();
  const senders = [];
  for (const settings of await accountsFor(parts, note)) {
    const sender = await courier.senderOf(settings).catch(() => undefined);
    if (sender) senders.push({ settings, sender });
  }
  return senders.find(({ sender }) => sender === note.sender) ?? senders[0];
}

export async function listOutbox(parts: Parts): Promise<OutboxNote[]> {
  const { outbox } = await (await parts.host.remote()).courier();
  const senders = new Map<string, string | undefined>();
  const listed: OutboxNote[] = [];
  for (const note of outbox.notes()) {
    const { id, queued_at, input, refusal } = note;
    if (!senders.has(note.sender)) senders.set(note.sender, (await senderFor(parts, note))?.sender);
    const sender = senders.get(note.sender);
    listed.push({
      ...{ id, queued_at, content: String(input.content), server: serverOf(note), refusal: refusal?.message },
      sendsAs: sender === undefined ? undefined : sender === note.sender ? 'same' : 'other',
    });
  }
  return listed;
}

/** Only this choice of the user's ever gives a note to another account. */
export async function sendAgain(parts: Parts, id: string): Promise<void> {
  const courier = await (await parts.host.remote()).courier();
  const settings = await courier.withNote(id, async (note) => {
    const found = await senderFor(parts, note);
    if (!found)
      throw new AppError('outbox.no-account', `You are not signed in to ${serverOf(note)}.`, 'Sign in first.');
    await courier.outbox.save({ ...note, sender: found.sender, refusal: undefined });
    return found.settings;
  });
  if (settings) await courier.deliver(settings);
  const refusal = courier.outbox.notes().find((note) => note.id === id)?.refusal;
  if (refusal) throw new AppError('outbox.refused', refusal.message, 'Keep it private, or copy its text.');
}

export async function takeOut({ host, brains }: Parts, id: string, keep: boolean): Promise<void> {
  const courier = await (await host.remote()).courier();
  await courier.withNote(id, async (note) => {
    // What it corrected is not in this computer's brain.
    const memory = { ...note.input, supersedes: undefined } as InputOf<'brain_remember'>;
    if (keep) await (await brains.callIn('local'))('brain_remember', memory);
    await courier.outbox.remove(note);
  });
}
