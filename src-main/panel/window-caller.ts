import type { Caller } from '../base/tool.ts';
import type { CallTool } from '../host/call.ts';
import type { Host, Origin } from '../host/host.ts';

/** The window's name in the call log and on the memories that it stores. */
export const WINDOW_CLIENT = 'Frame Companion';

export const windowCaller = (host: Host): Caller => host.caller(host.origin(WINDOW_CLIENT));

/** The window reads all the time to draw its pages, and the call log would hold little else if it kept those. */
export const windowCall = (host: Host, origin: Origin): CallTool => host.callAs(origin, { logsReads: false });
