import { STATE_WORDS, type Status } from './app-state.ts';
// The one account of the app's health. Each part in problems/ says what ails it, cheaply enough to be polled, and the
// tray, Home and Diagnostics all draw the result.

import { reportError } from '../base/log.ts';
import { enabledGroups, type GroupName } from '../base/settings.ts';
import { dataFolderCheck } from '../host/checks.ts';
import type { BrainStatus } from './brains.ts';
import type { Panel } from './panel.ts';
import { clientProblems } from './problems/clients.ts';
import { brainTrouble, callLogTrouble, settingsTrouble } from './problems/files.ts';
import { kitTrouble, personaTrouble } from './problems/folders.ts';
import { outboxTrouble } from './problems/outbox.ts';
import { type Button, openPage, type Problem, type Trouble } from './problems/problem.ts';
import { serverTrouble } from './problems/servers.ts';
import { windowCaller } from './window-caller.ts';
import { inWindowWords } from './wording.ts';

const OPEN_DIAGNOSTICS = openPage('diagnostics', 'Open Diagnostics…');

/** `onFailure` is the button for an error that the part throws. */
type Part = { name: string; group?: GroupName; onFailure?: Button; ask(): Promise<Trouble[]> };

export async function readStatus(panel: Panel): Promise<Status> {
  const { host } = panel;
  let brains: BrainStatus[] = [];
  const problemsOf = async ({ name, group, onFailure = OPEN_DIAGNOSTICS, ask }: Part): Promise<Problem[]> => {
    try {
      if (group && !enabledGroups(windowCaller(host).settings).includes(group)) return [];
      return (await ask()).map((trouble) => ({ part: name, ...trouble }));
    } catch (error) {
      const { code, message, fix } = inWindowWords(reportError(error, host.log).toJSON());
      return [{ id: `${name} ${code}`, part: name, title: message, detail: fix, ...onFailure }];
    }
  };

  const needingSettings: Part[] = [
    {
      name: 'Shared brain',
      async ask() {
        brains = await panel.brains.list();
        return brains.flatMap(serverTrouble);
      },
    },
    { name: 'Outbox', ask: () => outboxTrouble(panel) },
    { name: 'Brain', group: 'brain', ask: () => brainTrouble(host) },
    {
      name: 'Team',
      group: 'team',
      ask: () => personaTrouble(host),
      onFailure: openPage('settings', 'Choose a personas folder…'),
    },
    {
      name: 'Brand',
      group: 'brand',
      ask: () => kitTrouble(host),
      onFailure: openPage('settings', 'Choose a brand folder…'),
    },
  ];
  const settings = await problemsOf({ name: 'Settings', ask: async () => settingsTrouble(host) });
  const parts: Part[] = [
    ...(settings.length > 0 ? [] : needingSettings),
    { name: 'Data folder', ask: () => dataFolderCheck(host).then(() => []) },
    { name: 'Call log', ask: () => callLogTrouble(host) },
    { name: 'Clients', ask: () => clientProblems(panel.clients) },
  ];
  const all = [...settings, ...(await Promise.all(parts.map(problemsOf))).flat()];
  // One cause, such as a full disk, may fail several parts in the same words.
  const problems = all.filter(
    ({ title, detail }, index) => index === all.findIndex((other) => other.title === title && other.detail === detail),
  );
  const [first] = problems;
  const state = !first ? 'ready' : first.remedy.kind === 'sign-in' ? 'sign-in' : 'attention';
  return { state, words: STATE_WORDS[state], problems, brains };
}
