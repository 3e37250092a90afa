import { systemCode } from '../../base/errors.ts';
import { callLogCheck } from '../../host/checks.ts';
import type { Host } from '../../host/host.ts';
import { repair, type Trouble } from './problem.ts';

export function settingsTrouble({ savedSettings }: Host): Trouble[] {
  if (savedSettings.ifSound()) return [];
  return [
    {
      id: 'damaged settings',
      title: 'Your settings are damaged',
      detail: 'Your AI apps cannot use these tools until the settings are restored. Your memories are not affected.',
      notify: true,
      ...repair('settings', 'Restore the settings…'),
    },
  ];
}

export async function brainTrouble(host: Host): Promise<Trouble[]> {
  const { backup } = await host.group('brain');
  if (!backup.damage.isFound()) return [];
  return [
    {
      id: 'damaged brain',
      title: 'This computer’s brain is damaged',
      detail: 'Your AI apps may fail to store or find memories. You can go back to the daily backup, or start anew.',
      notify: true,
      ...repair('brain', 'Restore the brain…'),
    },
  ];
}

export async function callLogTrouble(host: Host): Promise<Trouble[]> {
  try {
    await callLogCheck(host);
    return [];
  } catch (error) {
    if (systemCode(error) !== 'activity.damaged') throw error;
    return [
      {
        id: 'damaged calls',
        title: 'The list of recent calls is damaged',
        detail: 'Your memories are not in it, and your AI apps work as usual.',
        ...repair('calls', 'Start a new list…'),
      },
    ];
  }
}
