import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runCommand } from '../support/mcp.ts';
import { indexed, type Marks, type Subject } from './sets.ts';

export type Handbook = {
  name: string;
  files: { path: string; text: string }[];
  questions: { query: string; answers: string[] }[];
};

type Asked = { answered: boolean; citations: { quote: string }[]; closest?: { quote: string }[] };

const bare = (text: string): string =>
  ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()} `;

export async function importHandbook(
  { files }: Pick<Handbook, 'files'>,
  domain: string,
  { env, folder }: Omit<Subject, 'call'>,
): Promise<void> {
  for (const { path, text } of files) {
    mkdirSync(dirname(join(folder, domain, path)), { recursive: true });
    writeFileSync(join(folder, domain, path), text);
  }
  await runCommand(env, 'import', join(folder, domain), '--domain', domain);
}

export async function scoreHandbook(handbook: Handbook, domain: string, subject: Subject): Promise<Marks> {
  const { call } = subject;
  await importHandbook(handbook, domain, subject);
  await indexed(call);
  const marks: Marks = [];
  for (const { query, answers } of handbook.questions) {
    const answersIt = (text: string): boolean => answers.some((answer) => bare(text).includes(bare(answer)));
    const asked = await call<Asked>('brain_ask', { question: query, domain });
    const { results } = await call<{ results: { passage: string }[] }>('brain_doc_search', { query, domain, limit: 5 });
    if (answers.length === 0) marks.push(['unsure when none', !asked.answered]);
    else {
      marks.push(['ask', [...asked.citations, ...(asked.closest ?? [])].some(({ quote }) => answersIt(quote))]);
      marks.push(['search@5', results.some(({ passage }) => answersIt(passage))], ['sure', asked.answered]);
    }
    marks.push(['reply', JSON.stringify(asked).length]);
  }
  return marks;
}
