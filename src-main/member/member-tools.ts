// The brain's tools for a member of a team. A call goes to this computer if it is about what is private, and otherwise
// to the server. A search goes to both, and to the outbox. Only the caller's own arguments are ever sent.

import { AppError } from '../base/errors.ts';
import { type Call, jsonOf, Reply, type Tool, type ToolResult } from '../base/tool.ts';
import { idsRepeated } from '../brain/both/held.ts';
import { joinedNotes, marked } from '../brain/both/parts.ts';
import { withBrainOf } from '../brain/both/queued.ts';
import type { Brain } from '../brain/brain.ts';
import type { MemoryInput } from '../brain/fields.ts';
import type { Forgotten } from '../brain/memories/forget.ts';
import { checkMemory } from '../brain/memories/remember.ts';
import { oneDomain } from '../brain/tools/context.ts';
import { type BrainNeeds, brainTools } from '../brain/tools.ts';
import { parseArguments } from '../mcp/arguments.ts';
import type { Courier } from '../remote/courier.ts';
import { isQueuedId, type QueuedNote } from '../remote/outbox.ts';
import { forgetEverywhere } from './forgetting.ts';
import { type Input, idsIn, Privacy, uncheckable } from './privacy.ts';
import { type Search, searchEverywhere, searchFor } from './searches.ts';

type BrainTool = Tool<BrainNeeds>;

type MemberParts = {
  courier: Courier;
  /** Creates this computer's brain if there is none. */
  local(call: Call): Promise<Brain>;
  hasLocal(): boolean;
  callStats: BrainNeeds['callStats'];
};

const REMEMBER = brainTools.find(({ name }) => name === 'brain_remember') as BrainTool;

const QUEUED =
  'It is kept on this computer, and will be delivered to the team by itself. Do not store it again. Tell the user that the team cannot see it yet.';

const STAYS_PRIVATE =
  'It repeats a private note, so it stays private. If the user wants it shared, pass private: false.';

export class MemberTools {
  readonly #privacy = new Privacy();

  constructor(private readonly parts: MemberParts) {}

  async run(tool: BrainTool, input: Input, call: Call): Promise<object> {
    const { name } = tool;
    const search = searchFor(name, input);
    const ids = idsIn(input);
    // A list's cursor holds ids, and so says which brain the list came from.
    const listed = !search && typeof input.cursor === 'string' ? input.cursor.split(/[~|]/) : [];
    const mayNamePrivate = ids.length + listed.length > 0 || name.startsWith('brain_doc_');
    const store = mayNamePrivate && this.parts.hasLocal() ? (await this.parts.local(call)).store : undefined;
    const privacy = this.#privacy;

    if (name === 'brain_forget') return this.#forget(tool, input, call, await privacy.privateAmong(ids, store));
    if ((await privacy.isPrivate(name, input, call, store)) || (await privacy.privateAmong(listed, store)).length > 0)
      return { ...(await this.#here(tool, input, call)), private: true, ...keptIn(tool, 'this computer') };
    if (name === 'brain_remember' && ids.length === 0 && (await this.#repeatsPrivate(input, call))) {
      const kept: { note?: string } = await this.#here(tool, input, call);
      return { ...kept, private: true, kept_in: 'this computer', ...joinedNotes([kept.note, STAYS_PRIVATE]) };
    }
    if (name === 'brain_remember') return this.#remember(input, call);
    if (search) return this.#search(search, tool, input, call);
    if (tool.effect === 'read' && isQueuedId(input.id)) {
      const notes = await this.parts.courier.waiting(call.settings);
      if (notes.some(({ id }) => id === input.id)) return this.#amongQueued(tool, input, call, notes);
    }
    const result = await this.#onServer(tool, sendable(call), call);
    const additions = { ...keptIn(tool, 'team'), ...joinedNotes([await this.#privateToo(tool, input, call)]) };
    return Object.keys(additions).length > 0 ? { ...this.#json(tool, result), ...additions } : new Reply(result);
  }

  #search(search: Search, tool: BrainTool, input: Input, call: Call): Promise<object> {
    return searchEverywhere(search, input, {
      team: async (cursor) =>
        this.#json(tool, await this.#onServer(tool, { ...sendable(call), cursor: cursor?.toString() }, call)),
      own: async (cursor) => (this.parts.hasLocal() ? this.#here(tool, { ...input, cursor }, call) : undefined),
      queued: async (cursor, evenIfEmpty) => {
        const notes = await this.parts.courier.waiting(call.settings);
        return notes.length > 0 || evenIfEmpty ? this.#amongQueued(tool, { ...input, cursor }, call, notes) : undefined;
      },
    });
  }

  async #here(tool: BrainTool, input: Input, call: Call): Promise<object> {
    return marked(await this.#inBrain(await this.parts.local(call), tool, input, call), { private: true });
  }

  /** The language model that words answers may be anywhere, the team's server included, so it is not asked. */
  async #inBrain(brain: Brain, tool: BrainTool, input: Input, call: Call): Promise<object> {
    const settings = { ...call.settings, FRAME_LLM_URL: undefined };
    return tool.run(input, { ...call, settings, brain, callStats: this.parts.callStats });
  }

  async #amongQueued(tool: BrainTool, input: Input, call: Call, queued: QueuedNote[]): Promise<object> {
    const notes = queued.map(({ id, client, queued_at, input }) => {
      const { domain, ...note } = parseArguments(REMEMBER, input) as MemoryInput & Input;
      return { ...note, id, domain: domain || 'default', client, created_at: queued_at, created_by: null };
    });
    return marked(await withBrainOf(notes, (brain) => this.#inBrain(brain, tool, input, call)), { queued: true });
  }

  async #onServer(tool: BrainTool, input: Input, call: Call): Promise<ToolResult> {
    const result = await this.parts.courier.call(tool, input, call);
    for (const part of result.content) if (part.type === 'text') this.#privacy.noteShownByTeam(part.text);
    return result;
  }

  #json(tool: BrainTool, result: ToolResult): object {
    const json = jsonOf(result);
    if (!result.isError && json && typeof json === 'object') return json;
    const said = result.content.find((part) => part.type === 'text')?.text.slice(0, 500);
    throw new AppError(
      'bridge.refused',
      `The server did not run ${tool.name}: ${said}`,
      'Check that the server and this app are the same version.',
    );
  }

  /** A repeat is how a note gets a new deadline, owner or tag, which must not share it. */
  async #repeatsPrivate(input: Input, call: Call): Promise<boolean> {
    if (input.private === false || !this.parts.hasLocal()) return false;
    const domain = oneDomain(input.domain, call);
    try {
      const { store } = await this.parts.local(call);
      return (
        (await this.#privacy.privateAmong(await idsRepeated(store, domain, input as MemoryInput), store)).length > 0
      );
    } catch (error) {
      throw uncheckable(error);
    }
  }

  async #remember(input: Input, call: Call): Promise<object> {
    // What the server would refuse must not wait in the outbox.
    checkMemory(input as MemoryInput);
    oneDomain(input.domain, call);
    const sent = await this.parts.courier.remember(
      { ...sendable(call), ...(input.tier === 0 && { private: false }) },
      call,
    );
    if (!('queued' in sent)) return { ...this.#json(REMEMBER, sent), kept_in: 'team' };
    return { id: sent.id, created: true, queued: true, kept_in: 'outbox', note: `${QUEUED} ${sent.reason}` };
  }

  #forget(tool: BrainTool, input: Input, call: Call, own: string[]): Promise<object> {
    const { earlier } = input;
    return forgetEverywhere(idsIn(input), own, {
      courier: this.parts.courier,
      here: async (ids) => (await this.#here(tool, { ids, earlier }, call)) as Forgotten,
      team: async (ids) => this.#json(tool, await this.#onServer(tool, { ids, earlier }, call)) as Forgotten,
    });
  }

  /** A list is of one brain, so the team's says if the other has more. */
  async #privateToo(tool: BrainTool, input: Input, call: Call): Promise<string | false> {
    const isFirstPage = input.private === undefined && !input.cursor && idsIn(input).length === 0;
    if (!isFirstPage || !['brain_list', 'brain_doc_list'].includes(tool.name) || !this.parts.hasLocal()) return false;
    // The team's list is good without it, whatever ails this computer's brain.
    const own = await this.#here(tool, { ...input, limit: 1 }, call).catch(() => ({}));
    const { memories, docs } = own as { memories?: object[]; docs?: object[] };
    return (
      Boolean((memories ?? docs)?.length) && 'This computer has private ones too: pass private: true to list them.'
    );
  }
}

const keptIn = ({ effect, unlisted }: BrainTool, kept_in: string): object =>
  effect === 'read' || unlisted ? {} : { kept_in };

/** The arguments as they were given. An older server does not know `private`. */
function sendable({ given }: Call): Input {
  const { private: _, ...input } = (given ?? {}) as Input;
  return input;
}
