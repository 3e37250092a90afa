import type { Log } from '../base/log.ts';
import type { Fetch, Send } from '../base/network.ts';

/** What a membership needs of the process that it runs in. */
export type RemoteParts = {
  home: string;
  isApp: boolean;
  log: Log;
  fetch: Fetch;
  send: Send;
  openUrl(url: string): Promise<void>;
};
