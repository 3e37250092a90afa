import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { damagedDatabaseError } from '../../base/errors.ts';
import { lazy } from '../../base/lazy.ts';
import type { Caller, Check, Tool } from '../../base/tool.ts';
import { Brain } from '../../brain/brain.ts';
import { health } from '../../brain/health.ts';
import { Models } from '../../brain/semantic/models.ts';
import { semanticCheck } from '../../brain/semantic/semantic.ts';
import { DailyBackup } from '../../brain/store/backup.ts';
import { ALL_DOMAINS } from '../../brain/store/chunks.ts';
import { openSqliteBrain } from '../../brain/store/sqlite.ts';
import { type BrainNeeds, brainInstructions, brainTools } from '../../brain/tools.ts';
import type { HostParts, ToolGroup } from '../group.ts';
import { type SourceParts, wireSources } from './sources.ts';

export type BrainGroup = ToolGroup &
  Omit<SourceParts, 'importTools'> & {
    backup: DailyBackup;
    /** The brain in the data folder, whatever the caller's `BRAIN_URL`. */
    local(caller: Caller): Promise<Brain>;
  };

export const localBrainPath = (home: string): string => join(home, 'brain.db');

export async function createGroup(parts: HostParts): Promise<BrainGroup> {
  const remote = await parts.remote();
  const backup = new DailyBackup(localBrainPath(parts.home), parts.log);
  const database = lazy(async () => {
    backup.refuseEmptied();
    return backup.watch(await openSqliteBrain(backup.brainPath));
  });
  const models = new Models(parts);
  const local = async ({ settings }: Caller): Promise<Brain> =>
    new Brain({ database: await database(), company: 'local', model: models.chosenBy(settings), fetch: parts.fetch });
  const callStats = async (since: Date): Promise<object[]> => (await parts.activity.calls()).stats(since);

  // Loaded on first use, so that the local brain pays nothing for it.
  const member = lazy(async () => {
    const { MemberTools } = await import('../../member/member-tools.ts');
    const hasLocal = (): boolean => existsSync(backup.brainPath);
    return new MemberTools({ courier: await remote.courier(), local, hasLocal, callStats });
  });
  const tools = brainTools.map(
    (tool: Tool<BrainNeeds>): Tool => ({
      ...tool,
      run: async (input, call) =>
        call.settings.BRAIN_URL
          ? (await member()).run(tool, input, call)
          : tool.run(input, { ...call, brain: await local(call), callStats }),
    }),
  );
  const { importTools, ...sources } = wireSources(parts, tools);

  const backupDetail = (): string =>
    backup.madeAt
      ? `made ${backup.madeAt.toISOString()} in ${backup.path}`
      : 'none yet; the app or a client makes one ten seconds after a write';

  async function localChecks(caller: Caller): Promise<Check[]> {
    if (backup.damage.isFound()) throw damagedDatabaseError();
    const { memory_count, path, ...status } = await health(await local(caller), ALL_DOMAINS);
    const memories = memory_count === 1 ? '1 memory' : `${memory_count.toLocaleString('en')} memories`;
    return [
      { name: 'Brain', status: 'ok', detail: `${memories} in ${path}` },
      { name: 'Backup', status: 'ok', detail: backupDetail() },
      semanticCheck(status),
    ];
  }

  return {
    instructions: brainInstructions,
    tools: [...tools, ...remote.signInTools, ...importTools],
    ...sources,
    backup,
    local,
    checks: async (caller) => [
      ...(caller.settings.BRAIN_URL ? [] : await localChecks(caller)),
      ...(await remote.checks(caller)),
    ],
    async close() {
      await (await sources.library.started)?.close();
      await models.close();
      await backup.close();
      await (await database.started)?.close();
    },
  };
}
