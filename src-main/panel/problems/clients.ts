import type { Clients } from '../../clients/clients.ts';
import { openPage, type Problem } from './problem.ts';

export async function clientProblems(clients: Clients): Promise<Problem[]> {
  return (await clients.list()).flatMap(({ id, name, problem, needsAttention }) =>
    problem && needsAttention
      ? {
          id: `client ${id}`,
          part: name,
          client: id,
          title: `${name}’s connection needs repair`,
          detail: problem.message,
          ...openPage('clients', `Repair ${name}…`),
        }
      : [],
  );
}
