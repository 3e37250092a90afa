import { readFileSync } from 'node:fs';
import { packagePath } from '../../src-main/base/paths.ts';
import { commandPath, type McpProcess, startMcp } from '../support/mcp.ts';
import { median, ms, type Row, type Suite, timeEach } from '../support/measure.ts';

const RUNS = 300;
const WARM_UPS = 50;
const task = 'Could we pay merchants a day early for a fee?';

const read = (...path: string[]): string => readFileSync(packagePath(...path), 'utf8');

/** Three answers of about 400 words each, times `scale`, in prose as dense with the detector's terms as a real answer. */
function synthesis(scale: number): object {
  const prose = (role: string): string => read('personas', `head-of-${role}.md`).slice(0, 2_500);
  const specialist_outputs = [
    { role: 'operations', output: prose('operations').repeat(scale) },
    { role: 'engineering', output: prose('engineering').repeat(scale) },
    { role: 'compliance', output: `${prose('compliance')}\nRULING: CONDITIONS\nCONDITION: Use our own capital.` },
  ];
  return { task, specialist_outputs };
}

async function accuracy(mcp: McpProcess, file: string, work: string): Promise<Row> {
  const { regulated, other } = JSON.parse(read('test', 'personas', 'fixtures', file)) as Record<
    'regulated' | 'other',
    string[]
  >;
  const flagged = async (tasks: string[]): Promise<number> => {
    const routings = await Promise.all(
      tasks.map((task) => mcp.call<{ perimeter_signals: unknown[] }>('frame_team_route', { task })),
    );
    return routings.filter(({ perimeter_signals }) => perimeter_signals.length > 0).length;
  };
  const [caught, mistaken] = [await flagged(regulated), await flagged(other)];
  return {
    work,
    ours: `${caught} of ${regulated.length} regulated, ${mistaken} of ${other.length} others`,
    target: 'at least 80%, at most 15%',
    met: caught >= 0.8 * regulated.length && mistaken <= 0.15 * other.length,
  };
}

const suite: Suite = async ({ folder, report }) => {
  const mcp = await startMcp(commandPath(), { FRAME_HOME: folder, FRAME_EMBEDDINGS: 'off' });
  const time = async (name: string, input: object, runs = RUNS, warmUps = WARM_UPS): Promise<number> =>
    median(await timeEach(runs, () => mcp.call(name, input), warmUps));
  try {
    report({ work: 'First frame_team_route of a process', ours: ms(await time('frame_team_route', { task }, 1, 0)) });
    const calls = {
      frame_team_route: { task },
      frame_team_persona: { role: 'compliance', task },
      frame_team_synthesize: synthesis(1),
    };
    for (const [name, input] of Object.entries(calls)) {
      const ping = median(await timeEach(RUNS, () => mcp.request('ping'), WARM_UPS));
      const ours = await time(name, input);
      report({
        work: name,
        ours: ms(ours),
        beside: `ping ${ms(ping)}`,
        target: '5 pings + 2 ms',
        met: ours < 5 * ping + 2,
      });
    }
    report({
      work: 'frame_team_synthesize, answers ten times as long',
      ours: ms(await time('frame_team_synthesize', synthesis(10), 50, 5)),
    });
    report(await accuracy(mcp, 'tasks.json', 'Detector, model-labelled tasks that it was later tuned on'));
    report(await accuracy(mcp, 'held-out-tasks.json', 'Detector, model-labelled tasks held out from tuning'));
  } finally {
    await mcp.close();
  }
};

export default suite;
