import { AppError } from '../base/errors.ts';
import { domain as domainField } from '../brain/fields.ts';
import { ALL_DOMAINS } from '../brain/store/chunks.ts';
import type { Member } from '../brain/store/member.ts';
import { accountOfKey, Keys } from './keys.ts';
import type { Principal } from './scopes.ts';
import type { ServerDb } from './tables.ts';

const MAX_ACCOUNTS = 1_000;

export type Restriction = { domain: string; accounts: string[] };

const invalid = (message: string, fix: string): AppError =>
  new AppError('request.invalid-restriction', `${message} Nothing was changed.`, fix);

/** Spelled as the tools spell it, or the restriction would miss. */
function domainNamed(given: string): string {
  const domain = domainField.safeParse(given).data;
  if (domain && domain !== ALL_DOMAINS) return domain;
  throw invalid(`"${given.slice(0, 120)}" is not the name of one domain.`, 'Name one, such as board.');
}

/** The domains that only named accounts may use. They are kept with the keys, so restoring a brain never opens one. */
export class Domains {
  constructor(private readonly db: ServerDb) {}

  async list(company: string): Promise<Restriction[]> {
    const all = this.db.selectFrom('restricted_domains').select(['domain', 'accounts']).where('company', '=', company);
    const rows = await all.orderBy('domain').execute();
    return rows.map(({ domain, accounts }) => ({ domain, accounts: JSON.parse(accounts) }));
  }

  /** These accounts take the place of any that were admitted before. The domain need not hold anything yet. */
  async restrict(company: string, name: string, given: string[]): Promise<Restriction> {
    const restriction = { domain: domainNamed(name), accounts: await this.#accountsNamed(company, given) };
    const accounts = JSON.stringify(restriction.accounts);
    await this.db
      .insertInto('restricted_domains')
      .values({ company, domain: restriction.domain, accounts })
      .onConflict((conflict) => conflict.columns(['company', 'domain']).doUpdateSet({ accounts }))
      .execute();
    return restriction;
  }

  async open(company: string, name: string): Promise<void> {
    const domain = domainNamed(name);
    const restriction = this.db.deleteFrom('restricted_domains').where('company', '=', company);
    if (await restriction.where('domain', '=', domain).returning('domain').executeTakeFirst()) return;
    throw invalid(`The domain ${domain} is not restricted.`, 'Check its name in the list of restricted domains.');
  }

  /** Asks the database every time, so that a change holds at once on every replica. An admin too sees only where named. */
  async rightsOf({ company, account, scope }: Principal): Promise<Member> {
    const all = await this.list(company);
    return {
      account,
      erasesAnything: scope === 'admin',
      restricted: all.map(({ domain }) => domain),
      hidden: all.flatMap(({ domain, accounts }) => (accounts.includes(account) ? [] : domain)),
    };
  }

  async #accountsNamed(company: string, given: string[]): Promise<string[]> {
    const names = given.map((name) => name.trim()).filter(Boolean);
    if (names.length === 0 || names.length > MAX_ACCOUNTS)
      throw invalid(`A restricted domain has from 1 to ${MAX_ACCOUNTS} accounts.`, 'Name who may use it.');
    const keys = (await new Keys(this.db).list(company)).map(accountOfKey);
    const accounts = names.map((name) => {
      if (keys.includes(name)) return name;
      if (/^key:/i.test(name))
        throw invalid(`${company} has no ${name}.`, "Spell the key's name as the list of keys does.");
      if (/^[^\s@,;<>]+@[^\s@,;<>]+$/.test(name)) return name.toLowerCase();
      throw invalid(`"${name.slice(0, 120)}" is not an account.`, 'Give each as an email address or as key:NAME.');
    });
    return [...new Set(accounts)].sort();
  }
}
