import { openSqliteFile } from '../../src-main/base/sqlite.ts';
import { indexed, type Marks, type Subject } from './sets.ts';

export type NoteSet = {
  name: string;
  memories: { key: string; content: string; author?: string }[];
  questions: { query: string; relevant: string[] }[];
};

const DEPTH = 10;

function marksOf<Id>(found: Id[], wanted: Set<Id>): Marks {
  const worth = (place: number): number => 1 / Math.log2(place + 2);
  const gained = found.reduce((sum, id, place) => sum + (wanted.has(id) ? worth(place) : 0), 0);
  const ideal = [...wanted].slice(0, DEPTH).reduce((sum: number, _, place) => sum + worth(place), 0);
  return [
    ['recall@10', found.filter((id) => wanted.has(id)).length / wanted.size],
    ['nDCG@10', gained / ideal],
  ];
}

export async function scoreNotes({ memories, questions }: NoteSet, domain: string, { call }: Subject): Promise<Marks> {
  const ids = new Map<string, string>();
  for (const { key, ...memory } of memories)
    ids.set(key, (await call<{ id: string }>('brain_remember', { ...memory, domain })).id);
  await indexed(call);
  const marks: Marks = [];
  for (const { query, relevant } of questions) {
    const { results } = await call<{ results: { id: string }[] }>('brain_recall', { query, domain, limit: DEPTH });
    marks.push(
      ...marksOf<string | undefined>(
        results.map(({ id }) => id),
        new Set(relevant.map((key) => ids.get(key))),
      ),
    );
  }
  return marks;
}

/** What SQLite's full-text search gives by itself: stemmed words, any of them, by BM25. */
export function scorePlainSearch({ memories, questions }: NoteSet): Marks {
  const file = openSqliteFile(':memory:');
  file.exec(`create virtual table notes using fts5(key unindexed, text, tokenize = 'porter unicode61')`);
  const insert = file.prepare('insert into notes values (?, ?)');
  for (const { key, content, author } of memories) insert.run(key, `${author ?? ''} ${content}`);
  const find = file.prepare(`select key from notes where notes match ? order by rank limit ${DEPTH}`);
  const marks = questions.flatMap(({ query, relevant }) => {
    const words = [...new Set(query.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu))].map((word) => `"${word}"`);
    return marksOf(
      find.all(words.join(' OR ')).map(({ key }) => String(key)),
      new Set(relevant),
    );
  });
  file.close();
  return marks;
}
