import { accessSync, constants } from 'node:fs';
import { damagedCallLogError } from '../activity/activity-store.ts';
import { makePrivateFolder } from '../base/files.ts';
import { logPath, reportError } from '../base/log.ts';
import { enabledGroups } from '../base/settings.ts';
import { damagedAt } from '../base/sqlite-repair.ts';
import type { Check } from '../base/tool.ts';
import { VERSION } from '../base/version.ts';
import type { Host, Origin } from './host.ts';

/** A part that fails becomes a line, so that the other checks still run. */
export const attemptChecks = (host: Host, name: string, run: () => Promise<Check[]>): Promise<Check[]> =>
  run().catch((thrown: unknown) => {
    const { message, fix } = reportError(thrown, host.log);
    return [{ name, status: 'fail', detail: message, fix }];
  });

export async function dataFolderCheck({ home }: Host): Promise<Check[]> {
  makePrivateFolder(home);
  accessSync(home, constants.W_OK);
  return [{ name: 'Data folder', status: 'ok', detail: home }];
}

export async function callLogCheck({ activity }: Host): Promise<Check[]> {
  if (damagedAt(activity.path)) throw damagedCallLogError(activity.path);
  await Promise.all([(await activity.calls()).recent(1), activity.sightings()]);
  return [];
}

/** What `frame-mcp doctor` and the diagnostics page show. */
export async function runChecks(host: Host, origin: Origin): Promise<Check[]> {
  const folder = await attemptChecks(host, 'Data folder', () => dataFolderCheck(host));
  const callLog = await attemptChecks(host, 'Call log', () => callLogCheck(host));
  const groups = await attemptChecks(host, 'Settings', async () => {
    const caller = host.caller(origin);
    const checks = enabledGroups(caller.settings).map((name) =>
      attemptChecks(
        host,
        name.replace(/^./, (initial) => initial.toUpperCase()),
        async () => (await (await host.group(name)).checks?.(caller)) ?? [],
      ),
    );
    return (await Promise.all(checks)).flat();
  });
  return [
    { name: 'Version', status: 'ok', detail: `${VERSION} on Node ${process.versions.node}, ${process.platform}` },
    ...folder,
    { name: 'Log', status: 'ok', detail: logPath(host.home) },
    ...callLog,
    ...groups,
  ];
}
