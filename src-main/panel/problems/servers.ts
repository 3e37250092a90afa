import type { BrainStatus } from '../brains.ts';
import { openPage, type Trouble } from './problem.ts';

export function serverTrouble({ id, label, access, inferred, isDefault, canSignIn }: BrainStatus): Trouble[] {
  if (!access || inferred) return [];
  const { state, reachable, problem } = access;
  const detail = problem ? `${problem.message} ${problem.fix}` : '';
  if (reachable === false) {
    return [
      {
        id: `down ${id}`,
        title: `${label} cannot be reached`,
        detail: `Until it is back, your AI apps find only what is on this computer, and new notes wait here. ${detail || 'Check your network or VPN.'}`,
        ...openPage('diagnostics', 'Check the connection…'),
      },
    ];
  }
  if (canSignIn && !problem?.code.startsWith('bridge.')) {
    const expired = state === 'expired';
    const failure = problem?.code !== 'auth.sign-in-required' && problem?.message;
    return [
      {
        id: `sign-in ${id}`,
        title: expired ? `Your sign-in to ${label} has expired` : `You are not signed in to ${label}`,
        detail: failure || 'Your AI apps cannot use the team’s memory until you sign in.',
        remedy: { kind: 'sign-in', brain: id },
        remedyLabel: expired ? 'Sign in again…' : 'Sign in…',
        notify: expired,
      },
    ];
  }
  if (!problem) return [];
  const remedy = isDefault
    ? openPage('settings', 'Review the server settings…')
    : openPage('clients', 'Review the client…');
  return [{ id: `refused ${id}`, title: `${label} cannot be used`, detail, ...remedy, notify: state === 'expired' }];
}
