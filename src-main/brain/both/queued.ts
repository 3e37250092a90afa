import { Brain } from '../brain.ts';
import { type NewMemory, remember } from '../memories/remember.ts';
import { openBrainInMemory } from '../store/sqlite.ts';

/** Lends a brain that holds just these notes, so that every search works on them as it will once they are delivered. */
export async function withBrainOf<Value>(
  notes: (NewMemory & { domain: string })[],
  use: (brain: Brain) => Promise<Value>,
): Promise<Value> {
  const database = await openBrainInMemory();
  try {
    const brain = new Brain({ database, company: 'outbox' });
    const stored = new Map<string | undefined, string>();
    for (const { domain, supersedes, ...note } of notes) {
      // One that the server is going to refuse, such as a second correction of one note, must not hide the others.
      const result = await remember(brain.store, domain, {
        ...note,
        supersedes: supersedes && stored.get(supersedes),
      }).catch(() => undefined);
      if (result) stored.set(note.id, result.id);
    }
    return await use(brain);
  } finally {
    await database.close();
  }
}
