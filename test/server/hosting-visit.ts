// Runs inside hosting.test.ts's network namespace, trusting the proxy's own authority. It prints what a new team sees.

import { readEnvironment } from '../../src-main/base/environment.ts';
import { readInvitation } from '../../src-main/base/invitation.ts';
import { Host } from '../../src-main/host/host.ts';
import { joinTeam } from '../../src-main/remote/joining.ts';
import { appAt, browserAt } from './oauth-client.ts';

const invitation = process.argv[2]!;
const { base, key } = readInvitation(invitation)!;
const host = new Host(readEnvironment(process.env, process.cwd()));
const settings = () => host.caller(host.origin('test')).settings;
const remote = await host.remote();
const joining = { address: invitation, key: '', settings: settings() };
await joinTeam({ remote, saved: host.savedSettings }, joining, AbortSignal.timeout(60_000));
await host.callAs(host.origin('test'))('brain_remember', { content: 'The offsite is in Lisbon.' });

const app = await appAt(base);
const cookies = (await fetch(app.link(), { redirect: 'manual' })).headers.getSetCookie();
const { access_token } = await app.connect(key!);
const listed = await fetch(base, {
  method: 'POST',
  headers: {
    authorization: `Bearer ${access_token}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  },
  body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'brain_list', arguments: {} } }),
});
console.log(
  JSON.stringify({
    team: await remote.team(settings()),
    listed: (await listed.json()).result.structuredContent,
    cookies,
    page: (await browserAt(base)(invitation)).text,
    plainHttp: (await fetch(base.replace('https', 'http'), { redirect: 'manual' })).headers.get('location'),
  }),
);
await host.close();
