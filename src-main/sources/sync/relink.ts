import { linkFinder } from '../links.ts';
import type { Outline, Shelf } from './shelf.ts';

const AT_ONCE = 200;

/** A new or renamed file changes where other files' links lead, so all are looked at, and only the changes are sent. */
export async function relink(shelf: Shelf, originPrefix: string): Promise<void> {
  const docs: Outline[] = [];
  for (let after: number | undefined = 0; after !== undefined; ) {
    const page = await shelf.outline({ after });
    for (const doc of page.docs) docs.push({ ...doc, origin: doc.origin.slice(originPrefix.length) });
    after = page.next;
  }
  const linking = docs.filter(({ links, targets }) => links.length + targets.length > 0);
  if (linking.length === 0) return;
  const find = linkFinder(docs);
  const changes = linking.flatMap(({ id, origin, links, targets: before }) => {
    const targets = [...new Set(links.flatMap((link) => find(link, origin)?.id ?? []))].filter(
      (target) => target !== id,
    );
    return targets.join() === before.join() ? [] : { id, targets };
  });
  for (let at = 0; at < changes.length; at += AT_ONCE) await shelf.link({ docs: changes.slice(at, at + AT_ONCE) });
}
