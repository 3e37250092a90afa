import { AppError } from '../base/errors.ts';
import type { Company } from './companies.ts';
import { Connections } from './connections.ts';
import type { Identity } from './id-tokens.ts';
import type { Principal, Scope } from './scopes.ts';
import type { ServerDb, ServerTables } from './tables.ts';

export type Member = { email: string; scope: Scope; status: 'active' | 'blocked' | 'not signed in yet' };

type Row = ServerTables['members'];

/** The people of one company. They are known by Google's `sub`, since an address can change hands. */
export class Members {
  constructor(
    private readonly db: ServerDb,
    private readonly company: Company,
  ) {}

  async list(): Promise<Member[]> {
    const rows = await this.#rows().orderBy('email').execute();
    return rows.map(({ email, scope, blocked, subject }) => ({
      email,
      scope: scope ?? this.company.member_scope,
      status: blocked ? 'blocked' : subject ? 'active' : 'not signed in yet',
    }));
  }

  /** Works before a person's first sign-in too. */
  async update(address: string, changes: Partial<Pick<Row, 'scope' | 'blocked'>>): Promise<Member> {
    const email = address.trim().toLowerCase();
    if (!/^[^\s@]+@[^\s@]+\.[^\s@]+$/.test(email) || /\p{Cc}/u.test(email)) {
      throw new AppError(
        'member.invalid',
        `"${address}" is not an email address.`,
        'Give the address they sign in with.',
      );
    }
    const company = this.company.id;
    const updated = await this.db
      .updateTable('members')
      .set({ email, ...changes })
      .where((row) => row.and({ company, email }))
      .returning('subject')
      .execute();
    // Ended, and not only refused, so that unblocking does not bring a lost phone back.
    const subjects = updated.flatMap(({ subject }) => subject ?? []);
    if (changes.blocked) await new Connections(this.db).endHeldBy(company, subjects);
    if (updated.length === 0) {
      await this.db
        .insertInto('members')
        .values({ company, email, subject: null, scope: changes.scope ?? null, blocked: changes.blocked ?? 0 })
        .execute();
    }
    return (await this.list()).find((member) => member.email === email) as Member;
  }

  /** Enrols a person at their first request. */
  async admit({ subject, email }: Identity): Promise<Principal> {
    const rows = await this.#rows()
      .where((row) => row.or({ subject, email }))
      .execute();
    if (rows.some((row) => row.blocked)) {
      throw new AppError('access.blocked', `${email} is blocked on this server.`, "Ask the server's admin.");
    }
    const known = rows.find((row) => row.subject === subject);
    const expected = rows.find((row) => row.subject === null);
    const scope = expected?.scope ?? known?.scope ?? null;
    if (expected || known?.email !== email) await this.#enrol({ subject, email, scope });
    return { id: subject, company: this.company.id, account: email, scope: scope ?? this.company.member_scope };
  }

  /** Someone who has signed in before, under the address that they last did so with. */
  async readmit(subject: string): Promise<Principal> {
    const { email } = await this.#rows().where('subject', '=', subject).executeTakeFirstOrThrow();
    return this.admit({ subject, email });
  }

  async #enrol({ subject, email, scope }: Pick<Row, 'subject' | 'email' | 'scope'>): Promise<void> {
    const company = this.company.id;
    await this.db.transaction().execute(async (transaction) => {
      await transaction
        .deleteFrom('members')
        .where((row) => row.and({ company, email, blocked: 0 }))
        .where('subject', 'is', null)
        .execute();
      // Otherwise a scope given to this address would also go to the person who held it before.
      await transaction
        .updateTable('members')
        .set({ email: `former:${email}` })
        .where((row) => row.and({ company, email }))
        .where('subject', '!=', subject)
        .execute();
      await transaction
        .insertInto('members')
        .values({ company, subject, email, scope, blocked: 0 })
        .onConflict((conflict) => conflict.columns(['company', 'subject']).doUpdateSet({ email, scope }))
        .execute();
    });
  }

  #rows() {
    return this.db.selectFrom('members').selectAll().where('company', '=', this.company.id);
  }
}
