import { textWithinBudget, withinBudget } from '../../base/budget.ts';
import { AppError } from '../../base/errors.ts';
import { withoutNulls } from '../fields.ts';
import { TEXT_PAGE_BUDGET } from '../memories/list.ts';
import { ALL_DOMAINS } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import { type DocFields, fieldsOf } from './file-fields.ts';
import { findDocOrFile, revisionsOf, spelledAsStored } from './find.ts';
import { type DocPath, inSubtree } from './path.ts';

const PAGE_SIZE = 200;
const LISTED_REVISIONS = 30;

export type DocText = DocFields & {
  path: string;
  title?: string;
  content: string;
  revision: number;
  latest_revision: number;
  /** The latest ones, newest first. Any earlier number can be read too. */
  revisions: { revision: number; created_at: string; created_by?: string; client: string }[];
  revisions_omitted?: number;
  next_cursor?: string;
};

export type DocPage = {
  docs: ({ path: string; domain: string; title?: string; revision: number; updated_at: string } & DocFields)[];
  next_cursor?: string;
};

export async function readDoc(
  store: Store,
  domain: string,
  { path, revision, offset = 0 }: { path: string; revision?: number; offset?: number },
): Promise<DocText> {
  const doc = await findDocOrFile(store, domain, path);
  const wanted = revision ?? doc.revision;
  const text =
    wanted <= doc.revision &&
    (await revisionsOf(store, doc).select(['title', 'content']).where('revision', '=', wanted).executeTakeFirst());
  if (!text) {
    throw new AppError(
      'doc.revision-not-found',
      `${doc.path} has no revision ${wanted}.`,
      `Ask for one from 1 to ${doc.revision}.`,
    );
  }
  const revisions = await revisionsOf(store, doc)
    .select(['revision', 'created_at', 'created_by', 'client'])
    .orderBy('revision', 'desc')
    .limit(LISTED_REVISIONS)
    .execute();
  const content = textWithinBudget(text.content.slice(offset), TEXT_PAGE_BUDGET);
  const end = offset + content.length;
  return {
    ...withoutNulls({ path: doc.path, title: text.title, content, revision: wanted, latest_revision: doc.revision }),
    ...fieldsOf(doc),
    revisions: revisions.map(withoutNulls),
    ...(doc.revision > revisions.length && { revisions_omitted: doc.revision - revisions.length }),
    ...(end < text.content.length && { next_cursor: String(end) }),
  };
}

export async function listDocs(
  store: Store,
  domain: string,
  prefix: DocPath | undefined,
  offset = 0,
): Promise<DocPage> {
  const all = store.select('docs').$if(domain !== ALL_DOMAINS, (query) => query.where('domain', '=', domain));
  const rows = await (prefix ? all.where(inSubtree(await spelledAsStored(store, domain, prefix))) : all)
    .select(['path', 'domain', 'title', 'revision', 'updated_at', 'origin', 'date', 'retired_at'])
    .orderBy('domain')
    .orderBy('path_key')
    .limit(PAGE_SIZE + 1)
    .offset(offset)
    .execute();
  const docs = withinBudget(
    rows.slice(0, PAGE_SIZE).map(({ retired_at, ...doc }) => ({ ...withoutNulls(doc), ...fieldsOf({ retired_at }) })),
  );
  return { docs, ...(rows.length > docs.length && { next_cursor: String(offset + docs.length) }) };
}
