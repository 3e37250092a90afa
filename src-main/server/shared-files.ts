import { sql } from 'kysely';
import { AppError } from '../base/errors.ts';
import { type Principal, requireScope } from './scopes.ts';
import { hashOf, newId, newSecret } from './secrets.ts';
import type { ServerDb, ServerTables } from './tables.ts';

export const MAX_FILE_BYTES = 50_000_000;
const MAX_COMPANY_BYTES = 2_000_000_000;
const LIFETIME_MS = 7 * 86_400_000;
const PIECE_BYTES = 1_000_000;

type Row = ServerTables['shared_files'];
export type FileRecord = Omit<Row, 'hash' | 'bytes'>;

const isId = (id: string): boolean => /^[\da-f]{12}$/.test(id);

const notFound = (): AppError =>
  new AppError('link.not-found', 'This link is wrong, has expired or was withdrawn.', 'Ask its sender for a new one.');

/** A name that is safe to save under on any system. */
function downloadName(given: string): string {
  const stem = given
    .replace(/\.pdf$/i, '')
    .replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}\\/:*?"<>|]+/gu, ' ')
    .replace(/^[ .]+/, '');
  return `${[...stem].slice(0, 120).join('').trim() || 'document'}.pdf`;
}

/** PDFs behind links. The bytes are in the database, so that any replica can serve them; the link's secret is not. */
export class SharedFiles {
  constructor(private readonly db: ServerDb) {}

  async add(
    { company, account }: Principal,
    name: string,
    bytes: Buffer,
  ): Promise<{ id: string; secret: string; expires_at: string }> {
    if (bytes.toString('latin1', 0, 5) !== '%PDF-') {
      throw new AppError('request.not-pdf', 'Only PDF files can be shared.', "Send the PDF's bytes as the body.");
    }
    const { used } = await this.#live()
      .select(({ fn }) => fn.sum('size').as('used'))
      .where('company', '=', company)
      .executeTakeFirstOrThrow();
    if (Number(used) + bytes.length > MAX_COMPANY_BYTES) {
      throw new AppError(
        'request.too-large',
        `A company may share ${MAX_COMPANY_BYTES / 1e9} GB of PDFs at a time, and this one would pass that.`,
        'Wait for older links to expire, or withdraw some on the Team page.',
      );
    }
    const [id, secret, expires_at] = [newId(), newSecret(), new Date(Date.now() + LIFETIME_MS).toISOString()];
    const file = { name: downloadName(name), size: bytes.length, bytes };
    await this.db
      .insertInto('shared_files')
      .values({ id, company, hash: hashOf(secret), created_by: account, expires_at, ...file })
      .execute();
    return { id, secret, expires_at };
  }

  /** The bytes are read a piece at a time as they are taken, so a reader that is slow holds little memory. */
  async open(id: string, secret: string): Promise<Pick<Row, 'name' | 'size'> & { body: ReadableStream<Uint8Array> }> {
    if (!isId(id)) throw notFound();
    const file = this.#live().where((row) => row.and({ id, hash: hashOf(secret) }));
    const { name, size } = await file.select(['name', 'size']).executeTakeFirstOrThrow(notFound);
    let sent = 0;
    const pull = async (stream: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
      const { piece } = await file
        .select(sql<Uint8Array>`substr(bytes, ${sent + 1}, ${PIECE_BYTES})`.as('piece'))
        .executeTakeFirstOrThrow(notFound);
      stream.enqueue(piece);
      sent += PIECE_BYTES;
      if (sent >= size) stream.close();
    };
    return { name, size, body: new ReadableStream({ pull }, { highWaterMark: 0 }) };
  }

  list(company: string, createdBy?: string): Promise<FileRecord[]> {
    return this.#live()
      .select(['id', 'company', 'name', 'size', 'created_by', 'expires_at'])
      .where((row) => row.and({ company, created_by: createdBy }))
      .orderBy('expires_at')
      .execute();
  }

  async withdraw(caller: Principal, id: string): Promise<void> {
    const link = (await this.list(caller.company)).find((file) => file.id === id);
    if (link && link.created_by !== caller.account) requireScope(caller, 'admin', "Withdrawing someone else's link");
    await this.revoke(caller.company, id);
  }

  async revoke(company: string, id: string): Promise<void> {
    if (!isId(id)) throw notFound();
    await this.db
      .deleteFrom('shared_files')
      .where((row) => row.and({ company, id }))
      .returning('id')
      .executeTakeFirstOrThrow(notFound);
  }

  async removeExpired(): Promise<void> {
    await this.db.deleteFrom('shared_files').where('expires_at', '<=', new Date().toISOString()).execute();
  }

  #live() {
    return this.db.selectFrom('shared_files').where('expires_at', '>', new Date().toISOString());
  }
}
