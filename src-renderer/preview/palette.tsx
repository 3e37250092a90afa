import type { ReactNode } from 'react';
import { api, type Reply, useRead } from '../kit/api.ts';
import { Button } from '../kit/controls.tsx';
import { fileName } from '../kit/format.ts';
import { Facts, Scroller } from '../kit/layout.tsx';
import { LIVE_MS } from '../kit/shared-reads.ts';
import { Badge, Loaded, Notice } from '../kit/states.tsx';
import { KitParts } from './kit-parts.tsx';
import { Warnings } from './warnings.tsx';

type Drift = NonNullable<Reply<typeof api.kit.$get>['drift']>;
type Token = Drift['tokens'][number];

const STATUSES: Record<Token['status'], ReactNode> = {
  match: <Badge tone="good">Match</Badge>,
  rounding: <Badge tone="good">Match, rounded</Badge>,
  drift: <Badge tone="bad">Drift</Badge>,
  missing: <Badge tone="bad">Not in the stylesheet</Badge>,
  undocumented: <Badge tone="warn">Not in the guide</Badge>,
  unresolved: <Badge tone="warn">Not understood</Badge>,
};

function Swatch({ hex, value, line }: { hex?: string; value?: string; line?: number }): ReactNode {
  return (
    <div className="inline">
      <span className={hex ? 'swatch' : 'swatch absent'} style={{ backgroundColor: hex }} />
      <code>{value}</code>
      {line && <small>line {line}</small>}
    </div>
  );
}

function Comparison({ in_sync, tokens, brand_md_path, css_path }: Drift): ReactNode {
  return (
    <>
      <Notice
        tone={in_sync ? 'good' : 'warn'}
        title={in_sync ? 'The guide and the stylesheet agree' : 'The guide and the stylesheet disagree'}
      >
        {!in_sync && 'Documents go by the stylesheet first. Change either file, and this page follows.'}
      </Notice>
      <div className="card">
        <table>
          <thead>
            <tr>
              <th>Colour</th>
              <th>{fileName(brand_md_path)}</th>
              <th>{fileName(css_path)}</th>
              <th>Status</th>
            </tr>
          </thead>
          <tbody>
            {tokens.map((token) => (
              <tr key={`${token.name} ${token.theme}`}>
                <td>
                  {token.name} {tokens.some(({ theme }) => theme !== token.theme) && <small>{token.theme}</small>}
                  {token.note && <div className="muted small">{token.note}</div>}
                </td>
                <td>
                  <Swatch hex={token.brand_hex} value={token.brand_value} line={token.brand_position?.line} />
                </td>
                <td>
                  <Swatch hex={token.css_hex} value={token.css_value} line={token.css_position?.line} />
                </td>
                <td>{STATUSES[token.status]}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Facts pairs={{ Guide: brand_md_path, Stylesheet: css_path }} />
    </>
  );
}

export function Palette({ onSetUp }: { onSetUp(): void }): ReactNode {
  const review = useRead(['kit'], () => api.kit.$get(), { every: LIVE_MS });
  return (
    <Scroller label="Palette" className="grow">
      <div className="page">
        <Loaded read={review}>
          {({ folder, parts, unused, problems, drift }) => (
            <>
              {!folder && (
                <Notice
                  tone="info"
                  title="This is the built-in kit"
                  action={<Button onClick={onSetUp}>Set up your brand</Button>}
                />
              )}
              <Warnings messages={problems} />
              {folder && <KitParts parts={parts} unused={unused} />}
              {drift && <Comparison {...drift} />}
              <Facts pairs={{ 'Brand folder': folder }} />
            </>
          )}
        </Loaded>
      </div>
    </Scroller>
  );
}
