import { homedir } from 'node:os';
import { type Environment, settingValue } from '../base/environment.ts';
import { systemCode } from '../base/errors.ts';
import { parseServerAddress } from '../base/http/address.ts';
import { createNetwork, type Send } from '../base/network.ts';
import { packagePath } from '../base/paths.ts';
import type { Check } from '../base/tool.ts';
import { Clients } from '../clients/clients.ts';
import type { Installation } from '../clients/entry.ts';
import type { Machine } from '../clients/known-clients.ts';
import { TeamServer } from '../remote/team-server.ts';

type Overrides = Partial<Pick<Machine, 'platform'> & Omit<Installation, 'dataFolder'>>;

async function isOurServer(url: string, send: Send): Promise<boolean> {
  try {
    await new TeamServer(parseServerAddress(url), send).announcement({});
    return true;
  } catch (error) {
    if (systemCode(error) === 'bridge.not-a-brain') return false;
    throw error;
  }
}

/** The clients of the user whose environment is `variables`, to be connected to this copy and its data folder. */
export function createClients(
  { home, network, findProxy }: Environment,
  variables: Machine['variables'],
  { platform = process.platform, ...overrides }: Overrides = {},
): Clients {
  const [usual, other] = platform === 'win32' ? ['USERPROFILE', 'HOME'] : ['HOME', 'USERPROFILE'];
  const userHome = settingValue(variables[usual]) ?? settingValue(variables[other]) ?? homedir();
  const installation: Installation = {
    runtime: process.execPath,
    isElectron: process.versions.electron !== undefined,
    launcher: packagePath('dist', 'main', 'frame-mcp.cjs'),
    dataFolder: home,
    ...overrides,
  };
  const { send } = createNetwork(network, findProxy);
  return new Clients({ platform, userHome, variables }, installation, (url) => isOurServer(url, send));
}

/** A line for each client that is connected, or was meant to be. */
export async function clientChecks(clients: Clients): Promise<Check[]> {
  return (await clients.list()).flatMap(({ name, file, configured, extension, problem }): Check[] => {
    if (problem) return [{ name, status: 'warn', detail: problem.message, fix: problem.fix }];
    if (configured) return [{ name, status: 'ok', detail: `connected in ${file}` }];
    return extension ? [{ name, status: 'ok', detail: 'connected by the extension' }] : [];
  });
}
