import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe } from 'vitest';
import { packagePath } from '../../src-main/base/paths.ts';
import { sharedBrain } from '../support/brain.ts';
import { describeWith } from '../support/parts.ts';
import { startPostgres } from '../support/postgres.ts';
import { initdb, startTestServer } from './support.ts';

const folder = packagePath('test');
const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
  (name) =>
    /^(brain|recall)\W.*\.test\.ts$/.test(name) &&
    readFileSync(join(folder, name), 'utf8').includes('/support/brain.ts'),
);

// Each test is a company of its own in one database, so a leak between companies fails these too.
describeWith('PostgreSQL with pgvector', initdb, "The brain's suite, through the server on PostgreSQL", () => {
  beforeAll(async () => {
    const postgres = await startPostgres(initdb!);
    const home = mkdtempSync(join(tmpdir(), 'frame-test-'));
    const server = await startTestServer(home, { DATABASE_URL: postgres.url, FRAME_RATE_LIMIT: '1000000' });
    sharedBrain.open = async (company) => ({
      ...(await server.connect(company, 'admin')),
      brain: server.store.brain(company),
    });
    return async () => {
      await server.close();
      await postgres.remove();
      rmSync(home, { recursive: true });
    };
  });

  for (const name of files) {
    // An import of thousands of rows is thousands of round trips here.
    describe(name, { timeout: 180_000 }, async () => {
      await import(join(folder, name));
    });
  }
});
