import type { Environment } from '../base/environment.ts';
import type { Brain } from '../brain/brain.ts';
import { readServerSettings } from './settings.ts';
import { ServerStore } from './store.ts';

/** Opens a company's brain in the server's database for one command. A mistyped company is refused, not created. */
export async function withCompanyBrain<Value>(
  { environment, variables }: { environment: Environment; variables: Record<string, string | undefined> },
  company: string,
  use: (brain: Brain, restricted: string[]) => Promise<Value>,
): Promise<Value> {
  const store = await ServerStore.open(readServerSettings(environment, variables));
  try {
    const { id } = await store.companies.choose(company);
    const restricted = (await store.domains.list(id)).map(({ domain }) => domain);
    return await use(store.brain(id), restricted);
  } finally {
    await store.close();
  }
}
