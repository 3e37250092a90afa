import type { DriftReport, TokenReport } from '../../../brand/tokens/check.ts';
import { BASE_THEME } from '../../../brand/tokens/token.ts';
import { EXIT_FINDINGS, type Runtime, withHost } from '../../runtime.ts';

type Options = { brandMd?: string; css?: string; json?: boolean };

function tokenLine(token: TokenReport, { brand_md_path, css_path }: DriftReport): string {
  const { name, theme, status, brand_value = 'nothing', css_value = 'nothing', css_position, note } = token;
  const [path, position] = css_position ? [css_path, css_position] : [brand_md_path, token.brand_position];
  const label = theme === BASE_THEME ? name : `${name} (${theme})`;
  const values = `the guide has ${brand_value}, the CSS has ${css_value}.`;
  return `${path}:${position?.line}:${position?.column}: ${status}: ${label}: ${values}${note ? ` ${note}` : ''}`;
}

export async function tokens({ brandMd, css, json }: Options, runtime: Runtime): Promise<void> {
  const report = await withHost(runtime, async (host, origin) =>
    (await host.group('brand')).studio.tokens({ brand_md_path: brandMd, css_path: css }, host.caller(origin)),
  );
  if (!report.in_sync) process.exitCode = EXIT_FINDINGS;
  if (json) return console.log(JSON.stringify(report, null, 2));
  for (const token of report.tokens) if (token.status !== 'match') console.log(tokenLine(token, report));
  const tally = Object.entries(report.counts).map(([status, count]) => `${count} ${status}`);
  console.log(
    `${report.in_sync ? 'In sync' : 'Not in sync'}: ${tally.join(', ')}. Read ${report.brand_md_path} and ${report.css_path}.`,
  );
}
