import * as z from 'zod';
import { type Draft, draftInput } from '../brand/document/draft.ts';
import { FIRST_DRAFT } from './sample-drafts.ts';

const KEPT_PREVIEWS = 30;

const sheet = z.object({
  id: z.string(),
  draft: draftInput,
  /** The client that made it, and the folder that its images are relative to. */
  from: z.object({ client: z.string(), cwd: z.string() }).optional(),
  edited: z.boolean(),
  /** The tab that made the last edit, and how many edits there have been. */
  writer: z.string().optional(),
  revision: z.int().optional(),
  fromOtherTab: z.boolean().optional(),
});

/** The brand preview's drafts, the open one first. `seenPreviewAt` is the time of the last client's preview opened. */
export const desk = z.object({ sheets: z.tuple([sheet], sheet), seenPreviewAt: z.string().optional() });

export type Sheet = z.output<typeof sheet>;
export type Desk = z.output<typeof desk>;

export const newSheet = (draft: Draft, from?: Sheet['from']): Sheet => ({
  id: crypto.randomUUID(),
  draft,
  from,
  edited: false,
});

export const EMPTY_DESK: Desk = { sheets: [{ id: 'sample', draft: FIRST_DRAFT, edited: false }] };

/** For lists. A pasted memo has its title in its text. */
export const titleOf = ({ title, markdown }: Draft): string =>
  title.trim() || (/^(?:# +|title: *)(.+)/im.exec(markdown.slice(0, 2_000))?.[1] ?? '').trim() || 'Untitled';

/** Opening one sheet never costs the user what they wrote on another, nor a client's recent preview. */
export function withOpen(current: Desk, opened: Sheet): Desk {
  const others = current.sheets.filter(({ id }) => id !== opened.id);
  const previews = others.filter(({ from, edited }) => from && !edited).slice(0, KEPT_PREVIEWS);
  const isWritten = ({ edited, draft }: Sheet): boolean => edited && `${draft.title}${draft.markdown}`.trim() !== '';
  return { ...current, sheets: [opened, ...others.filter((other) => isWritten(other) || previews.includes(other))] };
}

/** `base` is the revision that the tab last took from the desk. */
export const edit = z.object({ id: z.string(), draft: draftInput, writer: z.string(), base: z.int() });

/** An edit from a tab that has not seen another tab's sets that other text aside as a sheet of its own. */
export function withEdit(
  current: Desk,
  { id, draft, writer, base }: z.output<typeof edit>,
): { desk: Desk; revision: number; setAside: boolean } {
  const sheets: Desk['sheets'] = [...current.sheets];
  const held = sheets.find((each) => each.id === id);
  const { revision = 0 } = held ?? {};
  const edited = { ...held, id, draft, edited: true, writer, revision: revision + 1 };
  // A client's preview may have taken the sheet's place just as its first keystroke was on its way.
  if (!held) sheets.splice(1, 0, edited);
  else sheets[sheets.indexOf(held)] = edited;
  const setAside = held !== undefined && held.writer !== writer && revision > base;
  if (setAside) sheets.splice(1, 0, { ...held, id: crypto.randomUUID(), fromOtherTab: true });
  return { desk: { ...current, sheets }, revision: edited.revision, setAside };
}
