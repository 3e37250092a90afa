import type { ErrorReport } from '../base/errors.ts';
import { ourNames } from './connect-edits.ts';
import {
  hasPlainCommand,
  type Installation,
  isSwitchedOff,
  missingFileOf,
  type Variables,
  variablesOf,
  wordsOf,
} from './entry.ts';
import type { Table } from './format.ts';
import { findPredecessors, type Predecessor } from './predecessors.ts';

export type ClientStatus = {
  id: string;
  name: string;
  detected: boolean;
  file: string;
  /** The file holds our entry now. Whether the client has ever started it is another matter. */
  configured: boolean;
  /** Our Desktop Extension is installed and switched on. */
  extension: boolean;
  predecessors: Predecessor[];
  /** The own settings of each entry of ours, secrets included. */
  envs: Variables[];
  /** `repair` is the action that solves it, if one does. */
  problem?: ErrorReport & { repair?: 'connect' | 'disconnect' };
  /** The problem keeps a client from tools that it was meant to have, and the user has not dismissed it. */
  needsAttention: boolean;
};

export type Findings = { name: string; servers: Table; extension: boolean; wasConnected: boolean };

function problemOf(
  { name, extension, wasConnected }: Findings,
  entry: unknown,
  { launcher }: Installation,
): ClientStatus['problem'] {
  // Connecting again leaves a command line of the user's own as it is.
  const reconnect = hasPlainCommand(entry)
    ? ({ fix: `Quit ${name}, then connect it again.`, repair: 'connect' } as const)
    : { fix: 'It has a command line of your own, so correct it by hand.' };
  if (!entry) {
    const message = `Frame Companion is no longer in ${name}'s settings. ${name} may have overwritten them.`;
    return wasConnected && !extension ? { code: 'client.entry-dropped', message, ...reconnect } : undefined;
  }
  if (isSwitchedOff(entry)) {
    return {
      code: 'client.switched-off',
      message: `Frame Companion is switched off in ${name}.`,
      fix: `Switch it on in ${name}'s own MCP settings.`,
    };
  }
  if (extension) {
    const message = `${name} has Frame Companion both as an extension and in its settings, so it lists each tool twice.`;
    return {
      code: 'client.listed-twice',
      message,
      fix: 'Disconnect it, or remove the extension.',
      repair: 'disconnect',
    };
  }
  const missing = missingFileOf(entry);
  if (missing)
    return { code: 'client.entry-stale', message: `${name} is set to start ${missing}, which is gone.`, ...reconnect };
  if (wordsOf(entry).some((word) => word.includes(launcher))) return undefined;
  return {
    code: 'client.other-copy',
    message: `${name} is set to start another copy of Frame Companion.`,
    ...reconnect,
  };
}

export function statusOf(
  findings: Findings,
  installation: Installation,
): Omit<ClientStatus, 'id' | 'detected' | 'file' | 'needsAttention'> {
  const { name, servers, extension } = findings;
  const entries = ourNames(servers).map((ours) => servers[ours]);
  const [entry] = entries;
  return {
    name,
    configured: entry !== undefined,
    extension,
    predecessors: findPredecessors(servers),
    envs: entries.map(variablesOf),
    problem: problemOf(findings, entry, installation),
  };
}
