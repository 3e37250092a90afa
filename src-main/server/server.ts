import { getRequestListener } from '@hono/node-server';
import type { Kysely } from 'kysely';
import { CallLog, type CallTables } from '../activity/call-log.ts';
import { CallRecorder } from '../activity/recorder.ts';
import { messageOf } from '../base/errors.ts';
import { type Log, logLine } from '../base/log.ts';
import { createFetch } from '../base/network.ts';
import { VERSION } from '../base/version.ts';
import type { Brain } from '../brain/brain.ts';
import { Models } from '../brain/semantic/models.ts';
import type { Member } from '../brain/store/member.ts';
import { Access, type OwnAddresses } from './access.ts';
import { idTokenCheck } from './id-tokens.ts';
import { type Listener, listen } from './listen.ts';
import { createApp } from './routes.ts';
import { servedTools } from './served-tools.ts';
import type { ServerSettings } from './settings.ts';
import { ServerStore } from './store.ts';

const TIDY_EVERY_MS = 3_600_000;

function stderrLog(): Log {
  // A log reader that goes away must not take the server with it.
  process.stderr.on('error', () => {});
  return (event, details) => process.stderr.write(logLine(event, details));
}

export async function startServer(
  settings: ServerSettings,
  { host, port }: { host: string; port: number },
  log = stderrLog(),
): Promise<Listener> {
  const store = await ServerStore.open(settings, log);
  const fetch = createFetch(settings.network);
  const models = new Models({ home: settings.home, fetch, log });
  const brainOf = (company: string, member?: Member): Brain =>
    store.brain(company, { member, model: models.chosenBy(settings.settings), fetch });
  const calls = new CallRecorder((company) => new CallLog(store.db as unknown as Kysely<CallTables>, company), log);
  const tools = servedTools({ brainOf, domains: store.domains, calls, settings, log });
  const ownAddresses = (): OwnAddresses =>
    settings.publicUrl
      ? [settings.publicUrl]
      : [listener.url, listener.url.replace(/\/\/(127\.0\.0\.1|\[::1\]):/, '//localhost:')];
  const access = new Access(store, ownAddresses, settings.signIn && idTokenCheck(settings.signIn, fetch));
  const app = createApp({ store, access, tools, settings, fetch, log, ownAddresses });
  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const listener: Listener = await listen(answer, host, port).catch(async (error: unknown) => {
    await store.close();
    throw error;
  });

  /** Every replica does this, and it is harmless twice. */
  async function tidy(): Promise<void> {
    try {
      for (const part of [store.files, store.sessions, store.connections, store.oauth]) await part.removeExpired();
      for (const { id } of await store.companies.list()) {
        // An import, or a replica that died, may have left passages to embed.
        brainOf(id).semantic?.indexSoon();
        await (await calls.callsOf(id)).prune();
      }
    } catch (error) {
      log('tidy.failed', { reason: messageOf(error) });
    }
  }
  let tidied = tidy();
  const timer = setInterval(() => {
    tidied = tidy();
  }, TIDY_EVERY_MS);

  log('started', { version: VERSION, url: listener.url, database: store.place, sign_in: settings.signIn?.issuer });
  return {
    url: listener.url,
    async close() {
      log('stopping');
      clearInterval(timer);
      await Promise.all([listener.close(), tidied]);
      await Promise.all([calls.flush(), models.close()]);
      await store.close();
      log('stopped');
    },
  };
}
