import type { SettingValues } from '../base/environment.ts';
import type { Composed } from './document/compose.ts';
import type { Draft } from './document/draft.ts';
import { Kit } from './kit.ts';
import type { Finding, Mode } from './lint/finding.ts';
import { lintOfficeFile, type ReadText } from './lint/office-file.ts';
import type { DriftReport } from './tokens/check.ts';

/** `parts` is what was read from `file`, if that is not a text file. */
type LintOrder = {
  settings: SettingValues;
  mode: Mode;
  text: string;
  file?: string;
  parts?: ReadText[];
  rulesPath?: string;
};
export type Linted = { findings: Finding[]; files: string[]; note?: string };
type ComposeOrder = { settings: SettingValues; cwd: string; draft: Draft; undrawable: string[] };

/** All the work that parses a user's Markdown. It runs in place for a short text, and in a worker for a long one. */
export const textJobs = {
  async lint({ settings, mode, text, file, parts, rulesPath }: LintOrder): Promise<Linted> {
    const [{ lintConverted, lintFile, lintMarkdown }, { loadRules }] = await Promise.all([
      import('./lint/lint.ts'),
      import('./lint/rules.ts'),
    ]);
    const rules = await loadRules(new Kit(settings), mode, rulesPath);
    const files = [...(file ? [file] : []), ...rules.files];
    if (parts) return { ...(await lintOfficeFile(parts, (markdown) => lintConverted(markdown, rules))), files };
    return { findings: await (file ? lintFile(file, rules) : lintMarkdown(text, rules)), files };
  },
  compose: async ({ settings, cwd, draft, undrawable }: ComposeOrder): Promise<Composed> =>
    (await import('./document/compose.ts')).compose(draft, new Kit(settings), cwd, new Set(undrawable)),
  tokens: async ({ guide, css }: { guide: string; css: string }): Promise<DriftReport> =>
    (await import('./tokens/check.ts')).checkTokens(guide, css),
};

export type TextJobs = typeof textJobs;
