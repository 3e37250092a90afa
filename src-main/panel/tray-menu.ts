import type { AppState, Status } from './app-state.ts';
import type { BrainStatus } from './brains.ts';
import { type DueCount, dueInWords } from './due.ts';
import { PAGES, type Page } from './pages.ts';
import type { Remedy } from './problems/problem.ts';

export type TrayAction =
  | Remedy
  | { kind: 'sign-out'; brain: string }
  | { kind: 'start-at-login'; enabled: boolean }
  | { kind: 'view-logs' }
  | { kind: 'quit' };

/** An item without an action is a line of information. */
export type TrayItem = { label: string; action?: TrayAction; checked?: boolean };

/** Separators go between the groups. */
type TrayMenu = { state: AppState; tooltip: string; groups: TrayItem[][] };

function brainItems({ id, label, clients, access, canSignIn, canSignOut }: BrainStatus): TrayItem[] {
  const items: TrayItem[] = [{ label: `Brain: ${label}` }];
  if (clients.length > 0) items.push({ label: `Used by ${clients.join(', ')}` });
  if (access?.state === 'signed-in')
    items.push({ label: access.account ? `Signed in as ${access.account}` : 'Using a key' });
  if (canSignIn) items.push({ label: 'Sign in…', action: { kind: 'sign-in', brain: id } });
  // A key cannot be had again by signing in, so the window asks first.
  else if (canSignOut && access?.method === 'key')
    items.push({ label: 'Remove key…', action: { kind: 'open', page: 'home' } });
  else if (canSignOut) items.push({ label: 'Sign out', action: { kind: 'sign-out', brain: id } });
  return items;
}

/** `startsAtLogin` is undefined where the system offers no such thing. */
export function trayMenu(
  { state, words, problems, brains }: Status,
  startsAtLogin: boolean | undefined,
  due?: DueCount,
): TrayMenu {
  const loginItem = (checked: boolean): TrayItem => ({
    label: 'Start at login',
    checked,
    action: { kind: 'start-at-login', enabled: !checked },
  });
  const groups: TrayItem[][] = [
    problems.map(({ remedyLabel, remedy }) => ({ label: remedyLabel, action: remedy })),
    [{ label: words }, ...problems.map(({ title }) => ({ label: title }))],
    due ? [{ label: dueInWords(due), action: { kind: 'open', page: 'home' } }] : [],
    ...brains.filter(({ isDefault, clients }) => isDefault || clients.length > 0).map(brainItems),
    Object.entries(PAGES).map(([page, label]) => ({ label, action: { kind: 'open', page: page as Page } })),
    [
      { label: 'View logs', action: { kind: 'view-logs' } },
      ...(startsAtLogin === undefined ? [] : [loginItem(startsAtLogin)]),
    ],
    [{ label: 'Quit Frame Companion', action: { kind: 'quit' } }],
  ];
  return {
    state,
    tooltip: `Frame Companion: ${words}${due ? ` · ${dueInWords(due)}` : ''}`,
    groups: groups.filter((group) => group.length > 0),
  };
}
