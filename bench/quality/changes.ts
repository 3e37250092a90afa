import { indexed, type Marks, type Subject } from './sets.ts';

export type ChangeSet = {
  name: string;
  notes: {
    key: string;
    content: string;
    occurred_at: string;
    replaces?: string;
    repeats?: string;
    resembles?: string;
  }[];
  questions: { query: string; right: string; wrong: string[]; about: 'now' | 'past' }[];
};

type Named = { id: string };

const SOURCES_READ = 6;

/** Notes are stored in order, and none is ever marked as superseding another. */
export async function scoreChanges({ notes, questions }: ChangeSet, domain: string, { call }: Subject): Promise<Marks> {
  const keyOf = new Map<string, string>();
  const marks: Marks = [];
  for (const { key, content, occurred_at, replaces, repeats, resembles } of notes) {
    const { id, similar = [] } = await call<Named & { similar?: Named[] }>('brain_remember', {
      content,
      occurred_at,
      domain,
    });
    keyOf.set(id, key);
    const earlier = replaces ?? repeats;
    if (earlier) marks.push(['shown', similar.some(({ id }) => keyOf.get(id) === earlier)]);
    else if (!resembles) marks.push(['noise', similar.length]);
    await indexed(call);
  }
  for (const { query, right, wrong, about } of questions) {
    const { citations, closest = [] } = await call<{ citations: Named[]; closest?: Named[] }>('brain_ask', {
      question: query,
      domain,
    });
    const read = [...citations, ...closest]
      .slice(0, SOURCES_READ)
      .map(({ id }) => notes.find(({ key }) => key === keyOf.get(id)));
    const placeOf = (keys: string[]): number =>
      read.findIndex((note) => keys.some((key) => key === note?.key || key === note?.repeats));
    const [current, stale] = [placeOf([right]), placeOf(wrong)];
    if (about === 'past') marks.push(['past', current >= 0]);
    else
      marks.push(
        ['current leads', current >= 0 && (stale < 0 || current <= stale)],
        ['current first', current === 0],
        ['stale alone', stale >= 0 && current < 0],
      );
  }
  return marks;
}
