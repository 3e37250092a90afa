// `npm run bench -- quality FOLDER` scores each labelled set in the folder. docs/recall.md gives their format.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { type ChangeSet, scoreChanges } from '../quality/changes.ts';
import { type Handbook, scoreHandbook } from '../quality/handbooks.ts';
import { type NoteSet, scoreNotes, scorePlainSearch } from '../quality/notes.ts';
import { type Marks, means, readSets, type Subject } from '../quality/sets.ts';
import { commandPath, modelDir, startMcp } from '../support/mcp.ts';
import type { Suite } from '../support/measure.ts';

type Store = NoteSet | Handbook | ChangeSet;

function score(store: Store, domain: string, subject: Subject): Promise<Marks> {
  if ('files' in store) return scoreHandbook(store, domain, subject);
  return 'notes' in store ? scoreChanges(store, domain, subject) : scoreNotes(store, domain, subject);
}

async function scoreAll(stores: Store[], parent: string, settings: Record<string, string>): Promise<Marks[]> {
  const folder = mkdtempSync(join(parent, 'set-'));
  const env = { FRAME_HOME: join(folder, 'data'), FRAME_MODEL_DIR: modelDir, ...settings };
  const { call, close } = await startMcp(commandPath(), env);
  try {
    const marks: Marks[] = [];
    for (const [at, store] of stores.entries()) marks.push(await score(store, `store-${at}`, { call, env, folder }));
    return marks;
  } finally {
    await close();
  }
}

const suite: Suite = async ({ folder, sets, report }) => {
  if (!sets) return report({ work: 'Skipped', ours: 'name a folder of labelled sets' });
  for (const set of readSets(sets)) {
    const stores = set.stores as Store[];
    const ours = await scoreAll(stores, folder, {});
    const withoutModel = await scoreAll(stores, folder, { FRAME_EMBEDDINGS: 'off' });
    const plain = stores.map((store) => ('memories' in store ? scorePlainSearch(store) : []));
    const reportOn = (work: string, pick: (marks: Marks[]) => Marks): void => {
      const baseline = pick(plain).length > 0 ? `. Plain FTS5: ${means(pick(plain))}` : '';
      report({ work, ours: means(pick(ours)), beside: `No model: ${means(pick(withoutModel))}${baseline}` });
    };
    reportOn(set.name, (marks) => marks.flat());
    for (const [at, { name }] of stores.entries()) reportOn(`${set.name}: ${name}`, (marks) => marks[at] ?? []);
  }
};

export default suite;
