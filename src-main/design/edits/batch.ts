import { DesignError } from '../errors.ts';
import type { Design } from '../model/design.ts';
import { type Change, changeBetween, changesNothing, type Edit } from './draft.ts';
import { allowingNoChange } from './guards.ts';

/** Gives the id of the latest node or page of this name that an earlier step made. */
export type IdOfName = (name: string) => string | undefined;

export type Step = { tool: string; edit(idOf: IdOfName): Edit };

function failedStep(error: unknown, index: number, tool: string): unknown {
  if (!(error instanceof DesignError)) return error;
  const message = `steps[${index}] (${tool}) failed, so no step was saved. ${error.message}`;
  return new DesignError(error.code, `/steps/${index}`, message, error.fix, { cause: error });
}

/** The nodes and pages that a step added or renamed, and that the document lacked before the batch. */
function newlyNamed(start: Design, before: Design, { after, written }: Change): { id: string; name: string }[] {
  const pages = after.document.pages.filter(
    ({ id, name }) => !start.findPage(id) && before.findPage(id)?.name !== name,
  );
  const nodes = written
    .map((id) => after.node(id))
    .filter(({ id, name }) => !start.find(id) && before.find(id)?.name !== name);
  return [...pages, ...nodes];
}

/** Runs steps one after another as a single edit, whose targets are the nodes that it made. */
export const batchOf =
  (steps: Step[]): Edit =>
  (start) => {
    const [ids, touched, notes] = [new Map<string, string>(), new Set<string>(), new Set<string>()];
    let design = start;
    for (const [index, { tool, edit }] of steps.entries()) {
      try {
        const change = allowingNoChange(edit((name) => ids.get(name)))(design);
        for (const { id, name } of newlyNamed(start, design, change)) ids.set(name, id);
        for (const id of [...change.written, ...change.removed]) touched.add(id);
        for (const note of change.notes ?? []) notes.add(note);
        design = change.after;
      } catch (error) {
        throw failedStep(error, index, tool);
      }
    }
    const change = changeBetween(start, design, touched);
    const targets = change.written.filter((id) => !start.find(id));
    return { ...change, after: changesNothing(change) ? start : design, targets, notes: [...notes] };
  };
