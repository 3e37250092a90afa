import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, writeFileAtomic } from '../base/files.ts';
import { readConfig } from './config-file.ts';
import { ENTRY_NAME } from './connect-edits.ts';
import type { KnownClient } from './known-clients.ts';

/** What we keep about one client in the data folder, because its own file may lose our entry. */
export class ConnectionRecord {
  readonly #folder: string;
  readonly #marker: string;
  readonly #entryFile: string;
  readonly #dismissal: string;

  constructor(
    private readonly dataFolder: string,
    private readonly client: KnownClient,
  ) {
    this.#folder = join(dataFolder, 'connected-clients');
    this.#marker = join(this.#folder, client.id);
    this.#dismissal = `${this.#marker}.dismissed`;
    this.#entryFile = `${this.#marker}.${client.format.language}`;
  }

  /** Whether the user last chose to connect it. */
  get isWanted(): boolean {
    return existsSync(this.#marker);
  }

  set isWanted(wanted: boolean) {
    if (wanted) writeFileSync(this.#inNewFolder(this.#marker), '');
    else rmSync(this.#marker, { force: true });
  }

  /** The message of a problem that the user has chosen to live with. */
  get dismissed(): string | undefined {
    return existsSync(this.#dismissal) ? readFileSync(this.#dismissal, 'utf8') : undefined;
  }

  set dismissed(message: string | undefined) {
    if (message) writeFileSync(this.#inNewFolder(this.#dismissal), message, { mode: 0o600 });
    else rmSync(this.#dismissal, { force: true });
  }

  /** Without this, switching a client off and on would move its memories from the team's brain to the local one. */
  async lastEntry(): Promise<unknown> {
    return (await readConfig(this.#entryFile, this.client.format)).servers[ENTRY_NAME];
  }

  keepEntry(entry: unknown): Promise<void> {
    return writeFileAtomic(this.#inNewFolder(this.#entryFile), this.client.format.print({ [ENTRY_NAME]: entry }));
  }

  #inNewFolder(path: string): string {
    makePrivateFolder(this.dataFolder);
    makePrivateFolder(this.#folder);
    return path;
  }
}
