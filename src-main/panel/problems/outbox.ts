import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { counted } from '../../base/counted.ts';
import { accountsFor, serverOf } from '../outbox.ts';
import type { Panel } from '../panel.ts';
import type { Trouble } from './problem.ts';

const QUOTED = 300;

const REVIEW = { remedy: { kind: 'outbox' }, remedyLabel: 'Review the outbox…' } as const;

/** The app reads its status all the time, so this is also what has it deliver notes that a client left behind. */
export async function outboxTrouble(panel: Panel): Promise<Trouble[]> {
  if (!existsSync(join(panel.host.home, 'outbox'))) return [];
  const courier = await (await panel.host.remote()).courier();
  const notes = courier.outbox.notes();
  const troubles: Trouble[] = [];

  const refused = notes.filter(({ refusal }) => refusal);
  if (refused[0]) {
    const text = String(refused[0].input.content);
    const quote = text.length > QUOTED ? `${text.slice(0, QUOTED).toWellFormed()}…` : text;
    const title = `${counted(refused.length, 'note was', 'notes were')} refused by ${serverOf(refused[0])}`;
    troubles.push({ id: 'outbox refused', title, detail: `“${quote}” ${refused[0].refusal?.message}`, ...REVIEW });
  }

  const waiting = notes.filter(({ refusal }) => !refusal);
  for (const note of new Map(waiting.map((note) => [note.server, note])).values()) {
    for (const settings of await accountsFor(panel, note)) courier.deliverSoon(settings).catch(() => {});
    const count = waiting.filter(({ server }) => server === note.server).length;
    troubles.push({
      id: `outbox ${note.server}`,
      title: `${counted(count, 'note waits', 'notes wait')} for ${serverOf(note)}`,
      detail: 'Each is safe on this computer, and is sent when the account that wrote it can reach the server.',
      ...REVIEW,
    });
  }
  return troubles;
}
