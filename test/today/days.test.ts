import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addDays, dayIn, endOfDay, startOfDay, timeZoneOf } from '../../src-main/base/days.ts';
import { agendaQuestion } from '../../src-main/brain/ask/agenda-question.ts';
import { deadlineIn } from '../../src-main/brain/today/deadline.ts';

const WEDNESDAY = '2027-03-10';

test('a day starts and ends where the clocks of its zone say, also when they change at midnight', () => {
  const zones = ['America/Santiago', 'America/Havana', 'Asia/Beirut', 'Asia/Kathmandu', 'Pacific/Kiritimati', 'UTC'];
  const beside = (instant: string, ms: number) => new Date(Date.parse(instant) + ms).toISOString();
  for (const zone of zones) {
    for (let day = '2027-01-01'; day < '2028'; day = addDays(day, 1)) {
      const [start, end] = [startOfDay(day, zone), endOfDay(day, zone)];
      const days = [beside(start, -1), start, end, beside(end, 1)].map((instant) => dayIn(zone, instant));
      expect(days).toEqual([addDays(day, -1), day, day, addDays(day, 1)]);
    }
  }
  expect(() => timeZoneOf({ FRAME_TIME_ZONE: 'Mars/Olympus' })).toThrow('not a time zone');
});

test.for([
  ['Send the deck by Friday.', '2027-03-12'],
  ['Send the deck by Monday', '2027-03-15'],
  ['Send the deck by 5pm on Thursday.', '2027-03-11'],
  ['The return is due tomorrow.', '2027-03-11'],
  ['The return is due on 31 March.', '2027-03-31'],
  ['The return was due March 5th, and is not filed.', '2027-03-05'],
  ['Due: 2027-04-01', '2027-04-01'],
  ['The deadline for the SOC 2 evidence is 15 January.', '2027-01-15'],
  ['The deadline moved to April 2, 2027.', '2027-04-02'],
  ['Renew the licence before 1 December.', '2027-12-01'],
  ['Reply no later than 25/03/2027.', '2027-03-25'],
  ['Close the books by the end of the month.', '2027-03-31'],
  ['Close the books by end of March.', '2027-03-31'],
  ['Ship it by end of next week.', '2027-03-19'],
  ['Reply by 03/04/2027.', undefined],
  ['The logo was drawn by May Chen.', undefined],
  ['Sales grew by 12 percent in March.', undefined],
  ['Delayed due to Friday traffic.', undefined],
  ['We had sold out by Friday.', undefined],
  ['Invoices are due 30 days after delivery.', undefined],
  ['Timesheets are due by Friday every week.', undefined],
  ['We met on Friday.', undefined],
])('the deadline in "%s" is %s', async ([text, due]) => {
  expect(await deadlineIn(text!, WEDNESDAY)).toBe(due);
});

test.for([
  ['What is overdue?', 'overdue'],
  ['Is anything past due for Priya?', 'overdue priya'],
  ['What’s due this week?', 'due 2027-03-08 2027-03-14'],
  ['What do I have due by Friday?', 'due 2027-03-12'],
  ['Which deadlines are coming up in the next 10 days?', 'due 2027-03-10 2027-03-20'],
  ['What is due in April?', 'due 2027-04-01 2027-04-30'],
  ['What changed last month?', 'changed 2027-02-01 2027-02-28'],
  ['What changed in June?', 'changed 2026-06-01 2026-06-30'],
  ["What's new since Friday?", 'changed 2027-03-05'],
  ['Anything new on Acme in the past two weeks?', 'changed 2027-02-24 2027-03-10 acme'],
  ['Is anything overdue at the moment?', 'overdue'],
  ['What are the outstanding commitments?', 'due'],
  ['Give me a summary of what changed this week', 'changed 2027-03-08 2027-03-14'],
  ['What is due today or tomorrow?', 'due 2027-03-10 2027-03-11'],
  ['What is due before Friday?', 'due 2027-03-11'],
  ['What is due after next week?', 'due 2027-03-22'],
  ['What is overdue or due soon?', 'due 2027-03-17'],
  ['What is the next deadline?', 'due'],
  ['What is due for Will and Priya Nair?', 'due will priya,nair'],
  ['What will be due?', 'due'],
  ['What is the deadline for the audit?', undefined],
  ['When is the VAT return due?', undefined],
  ['What is the new office address?', undefined],
  ['What did due diligence find?', undefined],
  ['What changed in the summary?', 'changed summary'],
  ['Who changed the locks?', 'changed locks'],
])('"%s" asks for: %s', async ([question, wanted]) => {
  const asked = await agendaQuestion(question!, WEDNESDAY);
  expect(asked && [asked.list, asked.days?.first, asked.days?.last, ...asked.about].filter(Boolean).join(' ')).toBe(
    wanted,
  );
});

test('whatever the words, a deadline or a period is made of real days', async () => {
  const word = fc.constantFrom(
    ...'by due changed what next last 999 0 29 31 February Friday end of week days 0001 9999-12-31 since 13/13 in years'.split(
      ' ',
    ),
  );
  const property = fc.asyncProperty(fc.array(word, { maxLength: 8 }), async (words) => {
    const days = (await agendaQuestion(words.join(' '), WEDNESDAY))?.days;
    for (const day of [await deadlineIn(words.join(' '), WEDNESDAY), days?.first, days?.last])
      if (day) expect(addDays(day, 0)).toBe(day);
  });
  await fc.assert(property, { seed: 18, numRuns: 500 });
});
