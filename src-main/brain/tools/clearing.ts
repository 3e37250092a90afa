import * as z from 'zod';
import { clearClient } from '../clearing/clear.ts';
import { clientWork } from '../clearing/client-work.ts';
import { label, optionalDate } from '../fields.ts';
import { cursor, defineTool, inputOf } from './context.ts';

const whose = { client: label(), since: optionalDate(), until: optionalDate('end').pipe(z.string()) };

export const clearingTools = [
  defineTool({
    name: 'brain_client_work',
    description: 'Show the memories, facts and docs that one client stored in a period, in every domain.',
    effect: 'read',
    unlisted: true,
    input: inputOf({ ...whose, cursor }),
    run: ({ cursor, ...request }, { brain, member }) =>
      clientWork(brain.store, { ...request, account: member?.account }, cursor),
  }),
  defineTool({
    name: 'brain_client_clear',
    description: 'Erase part of what brain_client_work shows. Repeat it until cleared is 0.',
    effect: 'destroy',
    unlisted: true,
    input: inputOf(whose),
    run: (request, { brain, member }) => clearClient(brain.store, { ...request, account: member?.account }),
  }),
];
