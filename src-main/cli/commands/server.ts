import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { SCOPES, type Scope } from '../../server/scopes.ts';
import type { ServerSettings } from '../../server/settings.ts';
import type { ServerStore } from '../../server/store.ts';
import { type Runtime, untilStopped } from '../runtime.ts';

type WithStore = (use: (store: ServerStore) => Promise<void>) => Promise<void>;
type Listed = { company?: string; json?: boolean };

const DEFAULT_PORT = 8787;
const COMPANY_OPTION = ['--company <id>', 'needed when the server has several companies'] as const;
const JSON_OPTION = ['--json', 'print JSON instead of a table'] as const;

export function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Use a number from 0 to 65535.');
  return Number(text);
}

async function settingsOf({ environment, variables }: Runtime): Promise<ServerSettings> {
  return (await import('../../server/settings.ts')).readServerSettings(environment, variables);
}

function tableOf(rows: object[]): string {
  const names = Object.keys(rows[0] ?? {});
  const lines = [names, ...rows.map(Object.values)].map((cells) => cells.map((cell) => String(cell ?? '') || '-'));
  const widths = names.map((_, column) => Math.max(...lines.map((cells) => cells[column]?.length ?? 0)));
  const padded = lines.map((cells) => cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  '));
  return padded.map((line) => line.trimEnd()).join('\n') || 'None.';
}

const printRows = (rows: object[], json = false): void =>
  console.log(json ? JSON.stringify(rows, null, 2) : tableOf(rows));

function addKeyCommands(keys: Command, withStore: WithStore): void {
  keys
    .command('create')
    .description('print a new key, adding the company if it is new')
    .requiredOption('--company <id>', 'whose brain the key opens')
    .addOption(new Option('--scope <scope>', 'what the key may do').choices(SCOPES).makeOptionMandatory())
    .option('--name <name>', 'who or what holds it; shown as created_by on what it writes')
    .action(({ company, scope, name }: { company: string; scope: Scope; name?: string }) =>
      withStore(async (store) => {
        await store.companies.set(company);
        const { id, key } = await store.keys.create(company, scope, name);
        console.log(key);
        console.error(`Created the ${scope} key ${id} for ${company} in ${store.place}. It cannot be shown again.`);
      }),
    );
  keys
    .command('list')
    .description('list keys, without their secrets')
    .option('--company <id>', "only this company's")
    .option(...JSON_OPTION)
    .action(({ company, json }: Listed) => withStore(async (store) => printRows(await store.keys.list(company), json)));
  keys
    .command('revoke')
    .description('refuse a key from now on')
    .argument('<key>', "the key's id or name, or the key itself")
    .option('--company <id>', "look only among this company's")
    .action((which: string, { company }: Listed) =>
      withStore(async (store) => printRows([await store.keys.revoke(which, company)])),
    );
}

function addCompanyCommands(companies: Command, withStore: WithStore): void {
  companies
    .command('set')
    .description('add a company, or change who may sign in to it')
    .argument('<id>')
    .option('--google-domain <domain>', 'the Google Workspace domain whose people may sign in')
    .option('--no-google-domain', 'turn sign-in off, leaving keys')
    .addOption(new Option('--member-scope <scope>', "members' scope; write for a new company").choices(SCOPES))
    .action((id: string, { googleDomain, memberScope }: { googleDomain?: string | false; memberScope?: Scope }) =>
      withStore(async (store) => {
        const changes = { googleDomain: googleDomain === false ? null : googleDomain, memberScope };
        printRows([await store.companies.set(id, changes)]);
      }),
    );
  companies
    .command('list')
    .description('list companies')
    .option(...JSON_OPTION)
    .action(({ json }: Listed) => withStore(async (store) => printRows(await store.companies.list(), json)));
}

function addMemberCommands(members: Command, withStore: WithStore): void {
  const aboutMember = (name: string, description: string): Command =>
    members
      .command(name)
      .description(description)
      .argument('<email>')
      .option(...COMPANY_OPTION);
  const update = (email: string, { company }: Listed, changes: { scope: Scope } | { blocked: 0 | 1 }): Promise<void> =>
    withStore(async (store) => printRows([await (await store.members(company)).update(email, changes)]));

  members
    .command('list')
    .description('list the people who have signed in, or have been given a scope or blocked')
    .option(...COMPANY_OPTION)
    .option(...JSON_OPTION)
    .action(({ company, json }: Listed) =>
      withStore(async (store) => printRows(await (await store.members(company)).list(), json)),
    );
  aboutMember('set-scope', "change one person's scope")
    .addArgument(new Argument('<scope>').choices(SCOPES))
    .action((email: string, scope: Scope, options: Listed) => update(email, options, { scope }));
  aboutMember('block', 'refuse a person from now on').action((email: string, options: Listed) =>
    update(email, options, { blocked: 1 }),
  );
  aboutMember('unblock', 'let a blocked person in again').action((email: string, options: Listed) =>
    update(email, options, { blocked: 0 }),
  );
}

function addDomainCommands(domains: Command, withStore: WithStore): void {
  const inCompany = ({ company }: Listed, use: (store: ServerStore, company: string) => Promise<void>): Promise<void> =>
    withStore(async (store) => use(store, (await store.companies.choose(company)).id));

  domains
    .command('restrict')
    .description('let only these accounts see and use a domain, in place of any named before')
    .argument('<domain>')
    .requiredOption('--to <account...>', 'email addresses, or key:NAME')
    .option(...COMPANY_OPTION)
    .action((domain: string, options: Listed & { to: string[] }) =>
      inCompany(options, async (store, company) =>
        printRows([await store.domains.restrict(company, domain, options.to)]),
      ),
    );
  domains
    .command('open')
    .description('let everyone in the company see a restricted domain')
    .argument('<domain>')
    .option(...COMPANY_OPTION)
    .action((domain: string, options: Listed) =>
      inCompany(options, async (store, company) => {
        await store.domains.open(company, domain);
        console.log(`Everyone in ${company} can now see ${domain}.`);
      }),
    );
  domains
    .command('list')
    .description('list the restricted domains, and who may use each')
    .option(...COMPANY_OPTION)
    .option(...JSON_OPTION)
    .action((options: Listed) =>
      inCompany(options, async (store, company) => printRows(await store.domains.list(company), options.json)),
    );
}

function addLinkCommands(links: Command, withStore: WithStore): void {
  links
    .command('list')
    .description('list the PDFs that can be downloaded')
    .option(...COMPANY_OPTION)
    .option(...JSON_OPTION)
    .action(({ company, json }: Listed) =>
      withStore(async (store) => printRows(await store.files.list((await store.companies.choose(company)).id), json)),
    );
  links
    .command('revoke')
    .description('withdraw a link and delete its PDF')
    .argument('<link>', 'the link, or its id')
    .option(...COMPANY_OPTION)
    .action((link: string, { company }: Listed) =>
      withStore(async (store) => {
        const id = /\/files\/(\w+)\/\w+$/.exec(link)?.[1] ?? link;
        await store.files.revoke((await store.companies.choose(company)).id, id);
        console.log(`Withdrew ${id}.`);
      }),
    );
}

function addSetupCommand(setup: Command, runtime: Runtime, withStore: WithStore): void {
  setup
    .description("add a company and, while it has no admin, print an admin's invitation")
    .requiredOption('--company <id>', 'a short name for the team')
    .option('--google-domain <domain>', 'the Google Workspace domain whose people may sign in')
    .action(({ company, googleDomain }: { company: string; googleDomain?: string }) =>
      withStore(async (store) => {
        const { setUpCompany } = await import('../../server/setup.ts');
        const base = (await settingsOf(runtime)).publicUrl ?? `http://127.0.0.1:${DEFAULT_PORT}`;
        const invitation = await setUpCompany(store, { base, company, googleDomain: googleDomain || undefined });
        if (!invitation) {
          console.error(`${company} is at ${base} and has an admin, who invites others on the Team page.`);
          console.error(`If their key is lost: frame-mcp keys create --company ${company} --scope admin --name admin`);
          return;
        }
        console.error(`${company} is kept in ${store.place}, so start the server with the same settings.`);
        console.error("The admin's invitation, shown only once. In Frame Companion, open Team and paste it:");
        console.log(invitation);
      }),
    );
}

export function addServerCommands(program: Command, runtime: Runtime): void {
  const withStore: WithStore = async (use) => {
    const { ServerStore } = await import('../../server/store.ts');
    const store = await ServerStore.open(await settingsOf(runtime));
    await use(store).finally(() => store.close());
  };
  program
    .command('serve')
    .description("host a team's brain, on PostgreSQL if DATABASE_URL is set, and print its address")
    .option('--host <address>', 'where to listen; 0.0.0.0 opens it to the network', '127.0.0.1')
    .option('--port <number>', '0 picks a free one', parsePort, DEFAULT_PORT)
    .action(async (address: { host: string; port: number }) => {
      const stopped = untilStopped();
      const { startServer } = await import('../../server/server.ts');
      const server = await startServer(await settingsOf(runtime), address);
      console.log(server.url);
      await stopped;
      await server.close();
    });
  addSetupCommand(program.command('setup'), runtime, withStore);
  addKeyCommands(program.command('keys').description("manage the server's keys"), withStore);
  addCompanyCommands(program.command('companies').description("manage the server's companies"), withStore);
  addMemberCommands(program.command('members').description('manage the people who sign in'), withStore);
  addDomainCommands(program.command('domains').description('limit domains to named accounts'), withStore);
  addLinkCommands(program.command('links').description('manage shared PDFs'), withStore);
}
