import { settingValue } from '../base/environment.ts';
import { enabledGroups, GROUP_NAMES } from '../base/settings.ts';
import type { Edits } from './config-file.ts';
import {
  hasPlainCommand,
  type Installation,
  isOurs,
  isSwitchedOff,
  launchOf,
  type Variables,
  variablesOf,
} from './entry.ts';
import { sameValue, type Table } from './format.ts';
import { brainUrlOf, inheritSettings, judgePredecessors, type Predecessor, type Probe } from './predecessors.ts';

export const ENTRY_NAME = 'frame';
const WITHOUT_BRAIN = GROUP_NAMES.filter((name) => name !== 'brain').join(',');

/** `entry` is ours as the user last has it. */
export type Decision = { edits: Edits; entry: unknown; notes: string[]; predecessors: Predecessor[] };

type ConnectRequest = {
  installation: Installation;
  /** The data folder was chosen with FRAME_HOME, so it wins over the one that an entry already has. */
  folderIsChosen: boolean;
  /** This process has a BRAIN_URL, which a client started from the desktop will not inherit. */
  hasBrainUrl: boolean;
  fields?: Record<string, string>;
  /** Our entry as it was when we last saw it, in case the file no longer has one. */
  lastEntry: unknown;
  replacePredecessors: boolean;
  probe: Probe;
};

export const ourNames = (servers: Table): string[] =>
  Object.keys(servers)
    .filter((name) => isOurs(servers[name]))
    .sort((one, other) => Number(other === ENTRY_NAME) - Number(one === ENTRY_NAME));

/** An entry that starts this installation, with all else that the user put in it. */
export function entryFor(
  { installation, fields }: Pick<ConnectRequest, 'installation' | 'fields'>,
  existing: unknown = {},
  { ELECTRON_RUN_AS_NODE: _, ...variables }: Variables = variablesOf(existing),
): Table {
  if (!hasPlainCommand(existing)) return existing as Table;
  const launch = launchOf(installation);
  const FRAME_HOME = settingValue(variables.FRAME_HOME) ? variables.FRAME_HOME : installation.dataFolder;
  return { ...fields, ...(existing as Table), ...launch, env: { ...variables, FRAME_HOME, ...launch.env } };
}

function freeName(servers: Table, edits: Edits): string {
  for (let attempt = 0; ; attempt++) {
    const name = [ENTRY_NAME, 'frame-companion'][attempt] ?? `frame-companion-${attempt}`;
    if (!(name in servers) || edits.has(name)) return name;
  }
}

/** Two sets of brain tools with the same names would split a team's notes between two brains. */
function withBrainOff(variables: Variables): Variables {
  const others = enabledGroups({ FRAME_SURFACES: settingValue(variables.FRAME_SURFACES) }).filter(
    (name) => name !== 'brain',
  );
  return others.length > 0 ? { ...variables, FRAME_SURFACES: others.join(',') } : variables;
}

export async function decideConnect(servers: Table, request: ConnectRequest): Promise<Decision> {
  const [ownName, ...copies] = ourNames(servers);
  const existing = ownName === undefined ? request.lastEntry : servers[ownName];
  const { dataFolder } = request.installation;
  const edits: Edits = new Map();
  const notes: string[] = [];
  if (!hasPlainCommand(existing)) {
    if (!ownName) edits.set(freeName(servers, edits), existing as Table);
    notes.push('Our entry has a command line of your own, so it is kept as it is. Edit it by hand to change it.');
    return { edits, entry: existing, notes, predecessors: [] };
  }
  if (isSwitchedOff(existing)) notes.push("Our entry is switched off. Switch it on in the client's own settings.");

  let variables = variablesOf(existing);
  // Whether a predecessor still holds the brain is decided afresh for a new entry.
  if (!ownName && variables.FRAME_SURFACES === WITHOUT_BRAIN) delete variables.FRAME_SURFACES;
  if (!ownName && brainUrlOf(variables)) notes.push('Our entry gets back the BRAIN_URL that it had before.');

  const predecessors = await judgePredecessors(servers, brainUrlOf(variables), request.probe);
  for (const predecessor of predecessors) {
    const { name, keptBecause, hasBrain } = predecessor;
    const label = `"${name}" (${predecessor.package})`;
    if (keptBecause) notes.push(`${label} stays, because ${keptBecause}.`);
    else if (!request.replacePredecessors) notes.push(`${label} stays. It can be replaced, keeping its settings.`);
    else {
      edits.set(name, undefined);
      variables = inheritSettings(variables, predecessor, servers[name]);
      if (hasBrain && variables.FRAME_SURFACES === WITHOUT_BRAIN) delete variables.FRAME_SURFACES;
      notes.push(`${label} is replaced, and its settings move to our entry.`);
    }
  }

  const keptBrain = predecessors.find(({ name, hasBrain }) => hasBrain && !edits.has(name));
  if (keptBrain && !ownName && !brainUrlOf(variables)) {
    variables = withBrainOff(variables);
    notes.push(`Our entry has no brain tools, so that memories keep going through "${keptBrain.name}".`);
  } else if (variables.FRAME_SURFACES === WITHOUT_BRAIN) {
    notes.push('Our entry has no brain tools. Remove FRAME_SURFACES from it to get them.');
  }

  if (request.hasBrainUrl && !brainUrlOf(variables)) {
    notes.push(
      "BRAIN_URL is set here, but not for the client. Save the server in Settings, or add it to the entry's env.",
    );
  }

  const ownFolder = settingValue(variables.FRAME_HOME);
  if (request.folderIsChosen) variables.FRAME_HOME = dataFolder;
  if (ownFolder && ownFolder !== dataFolder) {
    notes.push(
      request.folderIsChosen
        ? `The entry's data folder changes to ${dataFolder}. What was stored in ${ownFolder} stays there.`
        : `The entry keeps its own data folder, ${ownFolder}. Remove FRAME_HOME from it to share this one.`,
    );
  }

  const name = ownName ?? freeName(servers, edits);
  if (!ownName && name !== ENTRY_NAME) notes.push(`Our entry is named "${name}", because "${ENTRY_NAME}" is taken.`);
  const entry = entryFor(request, existing, variables);
  edits.set(name, entry);
  for (const copy of copies) edits.set(copy, entryFor(request, servers[copy]));
  for (const [edited, wanted] of edits) if (sameValue(wanted, servers[edited])) edits.delete(edited);
  return { edits, entry, notes, predecessors };
}

export function decideFollowApp(servers: Table): Decision {
  const names = ourNames(servers);
  const edits: Edits = new Map();
  for (const name of names) {
    const { BRAIN_URL, BRAIN_API_KEY: _, ...env } = variablesOf(servers[name]);
    if (BRAIN_URL) edits.set(name, { ...(servers[name] as Table), env });
  }
  const [entry] = names.map((name) => edits.get(name) ?? servers[name]);
  return { edits, entry, notes: [], predecessors: [] };
}
