import { Activity } from '../activity/activity.ts';
import type { CallRecord } from '../activity/call-record.ts';
import type { Environment, SettingValues } from '../base/environment.ts';
import { type Lazy, lazy } from '../base/lazy.ts';
import { fileLog, type Log, reportError } from '../base/log.ts';
import { createNetwork, type Fetch, type Send } from '../base/network.ts';
import { GROUP_NAMES, type GroupName, mergeSettings, SavedSettings } from '../base/settings.ts';
import type { Call, Caller, Tool, ToolResult } from '../base/tool.ts';
import { groupOf } from '../mcp/catalog.ts';
import { failure, runTool, unknownToolError } from '../mcp/run-tool.ts';
import type { RemoteBrains } from '../remote/remote-brains.ts';
import { type CallTool, typedCall } from './call.ts';
import type { HostParts, ToolGroup } from './group.ts';
import { type Groups, groupLoaders } from './group-loaders.ts';

export type HostOptions = { isApp?: boolean; openUrl?(url: string): Promise<void> };

/** A caller as it describes itself, before the saved settings are added. */
export type Origin = { client: string; cwd: string; settings: SettingValues };

type Extras = Pick<Call, 'signal' | 'progress'> & { logsReads?: boolean };

/** Everything that the tools need. The tray app, `frame-mcp ui`, the launcher and each command build the same one. */
export class Host implements HostParts {
  readonly home: string;
  readonly isApp: boolean;
  readonly log: Log;
  readonly fetch: Fetch;
  readonly send: Send;
  readonly openUrl: (url: string) => Promise<void>;
  readonly activity: Activity;
  readonly savedSettings: SavedSettings;
  readonly remote: Lazy<RemoteBrains> = lazy(async () =>
    (await import('../remote/remote-brains.ts')).createRemoteBrains(this),
  );
  readonly #groups = new Map<GroupName, Lazy<ToolGroup>>();
  readonly #running = new Set<Promise<unknown>>();

  constructor(
    readonly environment: Environment,
    { isApp = false, openUrl }: HostOptions = {},
  ) {
    this.home = environment.home;
    this.isApp = isApp;
    this.log = fileLog(this.home);
    ({ fetch: this.fetch, send: this.send } = createNetwork(environment.network, environment.findProxy));
    this.openUrl = openUrl ?? (async (url) => (await import('../base/browser.ts')).openInBrowser(url));
    this.activity = new Activity(this.home, this.log);
    this.savedSettings = new SavedSettings(this.home);
    for (const name of GROUP_NAMES) {
      this.#groups.set(
        name,
        lazy(async () => (await groupLoaders[name]()).createGroup(this)),
      );
    }
  }

  group<Name extends GroupName>(name: Name): Promise<Groups[Name]> {
    return this.#groups.get(name)?.() as Promise<Groups[Name]>;
  }

  /** This process's own folder and settings, under a client's name. */
  origin(client: string): Origin {
    return { client, cwd: this.environment.cwd, settings: this.environment.settings };
  }

  caller(origin: Origin): Caller {
    return { ...origin, settings: mergeSettings(this.savedSettings.read(), origin.settings) };
  }

  /** The typed way to call tools, for the window, commands and tests. */
  callAs(origin: Origin, extras?: Extras): CallTool {
    return typedCall((name, input) => this.run(name, input, origin, extras));
  }

  callWithin(call: Call): CallTool {
    return typedCall(async (name, input) =>
      runTool(await this.#tool(name), input, call, { log: this.log, record() {} }),
    );
  }

  /** For a name and arguments that come from outside. It never throws: a failure is an `isError` result. */
  run(name: string, input: unknown, origin: Origin, extras?: Extras): Promise<ToolResult> {
    const running = this.#run(name, input, origin, extras)
      .catch((error: unknown) => failure(reportError(error, this.log)))
      .finally(() => this.#running.delete(running));
    this.#running.add(running);
    return running;
  }

  /** Lets running calls finish, then closes what was opened. */
  async close(): Promise<void> {
    await Promise.all(this.#running);
    await (await this.remote.started)?.close();
    for (const group of this.#groups.values()) await (await group.started)?.close?.();
    await this.activity.close();
  }

  async #tool(name: string): Promise<Tool> {
    const group = groupOf('tools', name);
    const tool = group && (await this.group(group)).tools.find((candidate) => candidate.name === name);
    if (!tool) throw unknownToolError(name);
    return tool;
  }

  async #run(
    name: string,
    input: unknown,
    origin: Origin,
    { logsReads = true, ...extras }: Extras = {},
  ): Promise<ToolResult> {
    const tool = await this.#tool(name);
    const record = (call: CallRecord): void => {
      if (logsReads || tool.effect !== 'read') this.activity.record(call);
    };
    return runTool(tool, input, { ...this.caller(origin), ...extras }, { log: this.log, record });
  }
}
