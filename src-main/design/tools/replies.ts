import * as z from 'zod';
import { type Call, Reply, toolsNeeding } from '../../base/tool.ts';
import type { Palette } from '../compose/style.ts';
import { DesignError } from '../errors.ts';
import type { DesignStore } from '../files/store.ts';
import type { Painter } from '../render/renderer.ts';

type DesignNeeds = {
  store: DesignStore;
  renderer: Painter;
  /** The colours of the caller's brand kit. */
  palette(): Promise<Palette>;
  /** As the original server does. Otherwise an edit's list of ids stops where a model's client would cut it off. */
  listsEveryId: boolean;
};

export type Context = Call & DesignNeeds;

export const defineTool = toolsNeeding<DesignNeeds>();

export const problem = z.object({ code: z.string(), path: z.string(), message: z.string(), fix: z.string() });

/** Clients check a failure against the output schema too, so each field of a success is optional. */
export const orFailure = (shape: z.ZodRawShape): z.ZodType => z.object({ ...shape, error: problem }).partial();

/** For the tools that are not edits, whose failures start with the code and the pointer. */
export async function reporting<Value extends object>(work: () => Promise<Value>): Promise<Value | Reply> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof DesignError)) throw error;
    // The space before the colon is for programs that read the original's "CODE at POINTER" word by word.
    const text = `${error.code} at ${error.path} : ${error.message} ${error.fix}`;
    return new Reply({
      content: [{ type: 'text', text }],
      structuredContent: { error: error.toJSON() },
      isError: true,
    });
  }
}
