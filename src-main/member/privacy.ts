// Decides, before anything is sent, whether a member's call is about what is private.

import { AppError, expectedError } from '../base/errors.ts';
import type { Call } from '../base/tool.ts';
import { holdsPath, holdsReadable, idsHeld } from '../brain/both/held.ts';
import { parsePath, parsePrefix } from '../brain/docs/path.ts';
import { isPrivateNote } from '../brain/fields.ts';
import type { Store } from '../brain/store/store.ts';
import { oneDomain, searchDomain } from '../brain/tools/context.ts';

const NAMES_IDS = /(^|_)ids?$|^supersedes$/;
const ACTS_ON_FOLDERS = ['brain_doc_move', 'brain_doc_delete'];
const MAX_REMEMBERED_IDS = 20_000;

export type Input = Record<string, unknown> & { private?: boolean; domain?: string };

const texts = (values: unknown[]): string[] => values.flat().filter((value) => typeof value === 'string');

/** The ids in a call's arguments. */
export const idsIn = (input: Input): string[] =>
  texts(Object.entries(input).map(([name, value]) => NAMES_IDS.test(name) && value)).map((id) => id.toLowerCase());

const mixed = (message: string, fix: string): AppError =>
  new AppError('private.mixed', `${message} Nothing was stored or sent.`, fix);

/** For when this computer's brain cannot say whether a note repeats a private one. */
export function uncheckable(cause: unknown): AppError {
  const { message, fix } = expectedError(cause) ?? {
    message: 'It failed unexpectedly.',
    fix: 'Run `frame-mcp doctor`.',
  };
  return new AppError(
    'private.unchecked',
    `This computer's brain cannot be read, so this note may repeat a private one. Nothing was stored or sent. ${message}`,
    `If the user wants the team to see it, pass private: false. To mend the brain: ${fix}`,
    { cause },
  );
}

export class Privacy {
  /** A brain that was exported to the server has its ids in both places. One that the server has shown is the team's. */
  readonly #shownByTeam = new Set<string>();

  /** `reply` is JSON, in whose strings a quote is escaped, so no note's text can pass for an id. */
  noteShownByTeam(reply: string): void {
    if (this.#shownByTeam.size > MAX_REMEMBERED_IDS) this.#shownByTeam.clear();
    for (const [, id = ''] of reply.matchAll(/[{,]"(?:\w+_)?id":"([^"\\]+)"/g)) this.#shownByTeam.add(id);
  }

  async privateAmong(ids: string[], store?: Store): Promise<string[]> {
    const unshown = ids.filter((id) => !this.#shownByTeam.has(id));
    return store && unshown.length > 0 ? idsHeld(store, unshown) : [];
  }

  /** `store` is this computer's brain, if there is one. A call that would join the two brains is refused. */
  async isPrivate(tool: string, input: Input, call: Call, store?: Store): Promise<boolean> {
    // Its id is that of a ruling which the user has asked to share.
    if (tool === 'brain_ruling_record') return false;
    const ids = idsIn(input);
    const own = await this.privateAmong(ids, store);
    const others = ids.filter((id) => !own.includes(id));
    if (own.length > 0 && input.private === false) {
      throw mixed(
        `The memory ${own[0]} is private.`,
        'To share its text, remember that with private: false and no supersedes.',
      );
    }
    if (own.length > 0 && others.length > 0) {
      throw mixed(
        `The memory ${own[0]} is private, and ${others[0]} is not on this computer.`,
        'Name two private memories, or two shared ones.',
      );
    }
    if (own.length > 0) return true;
    if (tool === 'brain_remember' && isPrivateNote(input)) {
      if (others.length === 0 || (store && (await idsHeld(store, others)).length > 0)) return true;
      const kind = input.private ? 'A private note' : 'A tier 0 note is private, and so it';
      throw mixed(
        `${kind} can only supersede a private one, which ${others[0]} is not.`,
        'Leave out supersedes, or pass private: false to correct it for the whole team.',
      );
    }
    return input.private ?? (store !== undefined && (await namesPrivateDoc(tool, input, call, store)));
  }
}

async function namesPrivateDoc(tool: string, input: Input, call: Call, store: Store): Promise<boolean> {
  if (!tool.startsWith('brain_doc_')) return false;
  if (tool === 'brain_doc_read') return holdsReadable(store, oneDomain(input.domain, call), String(input.path));
  const domain = searchDomain(input.domain, call);
  const [named, prefix] = [texts([input.path, input.from]), parsePrefix(texts([input.prefix])[0])];
  for (const path of [...named.map(parsePath), ...(prefix ? [prefix] : [])])
    if (await holdsPath(store, domain, path, ACTS_ON_FOLDERS.includes(tool))) return true;
  const [to] = texts([input.to]);
  if (!to || !(await holdsPath(store, domain, parsePath(to), false))) return false;
  throw mixed(
    `${to} is a private doc, and ${named[0]} is not.`,
    "Choose another path, or pass private: false if both are the team's.",
  );
}
