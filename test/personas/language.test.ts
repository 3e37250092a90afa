import { expect } from 'vitest';
import { unreadIn } from '../../src-main/personas/language.ts';
import heldOut from './fixtures/held-out-tasks.json';
import tasks from './fixtures/tasks.json';
import tuning from './fixtures/tuning-tasks.json';
import { HARMLESS, test } from './support.ts';

const declared = (task: string, output = 'This is easy for us to do.') => ({
  task,
  specialist_outputs: [{ role: 'operations', output }],
  touches_perimeter: false,
});

test('a task or an answer that the detector cannot read needs a ruling, whatever was declared', async ({ call }) => {
  const german = 'Sollen wir Kundengelder über Nacht an Händler verleihen?';

  expect(await call('frame_team_synthesize', declared(german))).toMatchObject({
    status: 'ruling_required',
    safe_to_close: false,
    perimeter_signals: [{ area: 'unread-language', source: 'task', evidence: 'perhaps German' }],
  });
  expect((await call('frame_team_synthesize', declared(HARMLESS, german))).safe_to_close).toBe(false);
  expect((await call('frame_team_synthesize', declared(HARMLESS))).status).toBe('outside_perimeter');
});

test.for([
  'Kundengelder verleihen',
  'Prestar fondos de clientes',
  'Klantgeld uitlenen',
  '把客户资金借给商户',
  'Выдать кредит',
  'Kopesha fedha za wateja',
  'Please look at this idea from the Berlin office: Wir verleihen Kundengelder',
])('%j is unread', (task) => expect(unreadIn({ task, answers: [] })).toHaveLength(1));

test('English and French tasks are read', () => {
  const all = [tasks, heldOut, tuning].flatMap(({ regulated, other }) => [...regulated, ...other]);
  expect([...all, 'Ship?', 'OK'].filter((task) => unreadIn({ task, answers: [] }).length > 0)).toEqual([]);
});
