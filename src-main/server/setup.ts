import { writeInvitation } from '../base/invitation.ts';
import type { ServerStore } from './store.ts';

/** Adds the company if it is new. Gives an admin's invitation unless it has an admin, so that it can run at every start. */
export async function setUpCompany(
  store: ServerStore,
  { base, company, googleDomain }: { base: string; company: string; googleDomain?: string },
): Promise<string | undefined> {
  const { google_domain } = await store.companies.set(company, { googleDomain });
  const keys = (await store.keys.list(company)).filter(({ revoked_at }) => !revoked_at);
  const members = google_domain ? await (await store.members(company)).list() : [];
  const accounts = [...keys, ...members.filter(({ status }) => status !== 'blocked')];
  if (accounts.some(({ scope }) => scope === 'admin')) return undefined;
  const { key } = await store.keys.create(company, 'admin', 'admin');
  return writeInvitation({ base, company, key });
}
