import type { Activity } from '../activity/activity.ts';
import type { Log } from '../base/log.ts';
import type { Fetch, Send } from '../base/network.ts';
import type { SavedSettings } from '../base/settings.ts';
import type { Call, Caller, Check, Toolset } from '../base/tool.ts';
import type { RemoteBrains } from '../remote/remote-brains.ts';
import type { CallTool } from './call.ts';

/** A domain's tools, wired to its services. Creating one must open nothing: the build does so to list the tools. */
export type ToolGroup = Toolset & {
  checks?(caller: Caller): Promise<Check[]>;
  close?(): Promise<void>;
};

/** What the host lends to each group. */
export type HostParts = {
  home: string;
  /** False in a launcher or a one-off command, which may have no display and no keychain. */
  isApp: boolean;
  log: Log;
  fetch: Fetch;
  send: Send;
  /** Opens a link in the user's browser. */
  openUrl(url: string): Promise<void>;
  activity: Activity;
  savedSettings: SavedSettings;
  /** Lets one tool use another group's, as the same caller. Only the outer call is logged. */
  callWithin(call: Call): CallTool;
  /** This computer's memberships of shared servers. */
  remote(): Promise<RemoteBrains>;
};
