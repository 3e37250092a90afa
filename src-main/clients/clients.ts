import { diffLines } from 'diff';
import { settingValue } from '../base/environment.ts';
import { AppError, type ErrorReport, expectedError } from '../base/errors.ts';
import { type ConfigFile, type Edits, editedText, namesUs, readConfig, saveConfig, stampOf } from './config-file.ts';
import { type Decision, decideConnect, decideFollowApp, ENTRY_NAME, entryFor, ourNames } from './connect-edits.ts';
import { ConnectionRecord } from './connection-record.ts';
import { type Installation, masked, refuseTemporary } from './entry.ts';
import { hasExtension } from './extension.ts';
import type { ConfigFormat, Table } from './format.ts';
import { findClient, KNOWN_CLIENTS, type KnownClient, locate, type Machine } from './known-clients.ts';
import type { Predecessor, Probe } from './predecessors.ts';
import { type ClientStatus, statusOf } from './status.ts';

const MAX_ATTEMPTS = 10;

/** `follow-app` takes a server of their own out of our entries, so that the app's settings choose the brain. */
export type Action = 'connect' | 'disconnect' | 'follow-app';
type ChangeOptions = { replacePredecessors?: boolean };

/** `diff` shows only the entries that change, with secrets hidden; each line starts with `+`, `-` or a space. */
type FileChange = { file: string; diff: string; backup?: string };

/** With no `changes`, all is as asked already. `file` is the one that the client reads. */
export type Plan = { name: string; file: string; changes: FileChange[]; notes: string[]; predecessors: Predecessor[] };

type Draft = Decision & { config: ConfigFile };

function diffOf(format: ConfigFormat, servers: Table, edits: Edits): string {
  const print = (entryOf: (name: string) => unknown): string => {
    const entries = [...edits.keys()].filter(entryOf).map((name) => [name, masked(entryOf(name))]);
    return entries.length > 0 ? format.print(Object.fromEntries(entries)) : '';
  };
  return diffLines(
    print((name) => servers[name]),
    print((name) => edits.get(name)),
  )
    .map(({ added, removed, value }) => value.replace(/.*\n/g, `${added ? '+' : removed ? '-' : ' '} $&`))
    .join('');
}

/** Our entry in the configuration of each MCP client on this machine. */
export class Clients {
  /** The window polls, and some of these files are large. */
  readonly #parsed = new Map<string, Pick<ConfigFile, 'stamp' | 'servers'>>();

  constructor(
    private readonly machine: Machine,
    private readonly installation: Installation,
    private readonly probe: Probe,
  ) {}

  /** Every known client as its file stands now. Uses no network. */
  list(): Promise<ClientStatus[]> {
    return Promise.all(KNOWN_CLIENTS.map((client) => this.#status(client)));
  }

  /** The entry to paste by hand, in this client's format or the one that most use. */
  snippet(id = 'claude-desktop'): string {
    const { format, fields } = findClient(id);
    refuseTemporary(this.installation);
    return format.print({ [ENTRY_NAME]: entryFor({ installation: this.installation, fields }) });
  }

  /** What `apply` would do. Writes nothing. */
  plan(id: string, action: Action, options: ChangeOptions = {}): Promise<Plan> {
    return this.#change(findClient(id), action, options, false);
  }

  async apply(id: string, action: Action, options: ChangeOptions = {}): Promise<Plan> {
    const client = findClient(id);
    const done = await this.#change(client, action, options, true);
    this.#recordOf(client).isWanted = action !== 'disconnect' && !this.#hasExtension(client, done.file);
    this.#recordOf(client).dismissed = undefined;
    return done;
  }

  /** Stops asking for attention over this client's present problem. Its own file is not touched. */
  async dismiss(id: string): Promise<void> {
    const client = findClient(id);
    const { problem } = await this.#status(client);
    if (problem?.code === 'client.entry-dropped') this.#recordOf(client).isWanted = false;
    else this.#recordOf(client).dismissed = problem?.message;
  }

  async #change(client: KnownClient, action: Action, options: ChangeOptions, writes: boolean): Promise<Plan> {
    const { name } = client;
    const { file, files, detected } = locate(client, this.machine);
    const plan: Plan = { name, file, changes: [], notes: [], predecessors: [] };
    if (this.#hasExtension(client, file)) {
      plan.notes.push(
        `${name} gets these tools from the Frame Companion extension. Manage it in Settings > Extensions.`,
      );
      if (action === 'connect') return plan;
    }
    if (action === 'connect') refuseTemporary(this.installation);
    if (action === 'connect' && !detected)
      plan.notes.push(`${name} was not found. The entry will be there when it is installed.`);

    // The file that the client reads comes last, so that its entry is the one kept.
    for (const path of action === 'connect' ? [file] : files.toReversed()) {
      const { change, notes, predecessors } = await this.#changeFile(client, path, action, options, writes);
      if (change) plan.changes.push(change);
      plan.notes.push(...notes);
      plan.predecessors.push(...predecessors);
    }
    if (detected && plan.changes.length > 0)
      plan.notes.push(`Quit ${name} completely and open it again for this to take effect.`);
    return plan;
  }

  /** Starts again from the new text if the client writes to the file meanwhile. */
  async #changeFile(
    client: KnownClient,
    file: string,
    action: Action,
    options: ChangeOptions,
    writes: boolean,
  ): Promise<Decision & { change?: FileChange }> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const { config, ...decision } = await this.#draft(client, file, action, options);
      const { edits, entry } = decision;
      const text = edits.size > 0 ? editedText(config, client.format, edits) : undefined;
      if (writes && entry) await this.#recordOf(client).keepEntry(entry);
      if (text === undefined) return decision;
      const saved = writes ? await saveConfig(config, text) : {};
      if (saved) return { ...decision, change: { file, diff: diffOf(client.format, config.servers, edits), ...saved } };
    }
    throw new AppError('client.config-busy', `${file} keeps changing.`, `Quit ${client.name} and try again.`);
  }

  async #draft(client: KnownClient, path: string, action: Action, options: ChangeOptions): Promise<Draft> {
    const config = await readConfig(path, client.format);
    if (action === 'disconnect') {
      const names = ourNames(config.servers);
      const [entry] = names.map((name) => config.servers[name]);
      return { config, edits: new Map(names.map((name) => [name, undefined])), entry, notes: [], predecessors: [] };
    }
    if (action === 'follow-app') return { config, ...decideFollowApp(config.servers) };
    const decision = await decideConnect(config.servers, {
      installation: this.installation,
      folderIsChosen: settingValue(this.machine.variables.FRAME_HOME) !== undefined,
      hasBrainUrl: settingValue(this.machine.variables.BRAIN_URL) !== undefined,
      fields: client.fields,
      lastEntry: await this.#recordOf(client).lastEntry(),
      replacePredecessors: options.replacePredecessors ?? false,
      probe: this.probe,
    });
    return { config, ...decision };
  }

  async #status(client: KnownClient): Promise<ClientStatus> {
    const { id, name } = client;
    const { file, detected } = locate(client, this.machine);
    const record = this.#recordOf(client);
    const wasConnected = detected && record.isWanted;
    const statusWith = (servers: Table): Omit<ClientStatus, 'needsAttention'> => {
      const findings = { name, servers, wasConnected, extension: this.#hasExtension(client, file) };
      return { id, detected, file, ...statusOf(findings, this.installation) };
    };
    const isNews = ({ code, message }: ErrorReport): boolean =>
      code !== 'client.switched-off' && message !== record.dismissed;
    try {
      const status = statusWith(await this.#serversIn(file, client.format));
      return { ...status, needsAttention: status.problem !== undefined && isNews(status.problem) };
    } catch (error) {
      const problem = expectedError(error)?.toJSON();
      if (!problem) throw error;
      return { ...statusWith({}), problem, needsAttention: isNews(problem) && (wasConnected || (await namesUs(file))) };
    }
  }

  async #serversIn(file: string, format: ConfigFormat): Promise<Table> {
    const known = this.#parsed.get(file);
    if (known?.stamp === stampOf(file)) return known.servers;
    const { stamp, servers } = await readConfig(file, format);
    this.#parsed.set(file, { stamp, servers });
    return servers;
  }

  #hasExtension(client: KnownClient, file: string): boolean {
    return client.takesExtensions === true && hasExtension(file);
  }

  #recordOf(client: KnownClient): ConnectionRecord {
    return new ConnectionRecord(this.installation.dataFolder, client);
  }
}
