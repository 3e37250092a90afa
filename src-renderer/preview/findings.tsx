import { type ReactNode, useState } from 'react';
import { STRICT_NOTICE } from '../../src-main/brand/lint/finding.ts';
import { Button } from '../kit/controls.tsx';
import { plural } from '../kit/format.ts';
import { Scroller } from '../kit/layout.tsx';
import { reveal, ToneIcon } from '../kit/states.tsx';
import type { Located } from './editor.tsx';
import type { Fix } from './fixes.ts';

const LISTED_AT_ONCE = 200;

type Props = {
  findings: Located[];
  strict: boolean;
  /** The one under the caret. */
  active: Located | undefined;
  onShow(finding: Located): void;
  fixOf(finding: Located): Fix | undefined;
  onFix(finding: Located, fix: Fix): void;
};

export function Findings({ findings, strict, active, onShow, fixOf, onFix }: Props): ReactNode {
  const [listed, setListed] = useState(LISTED_AT_ONCE);
  return (
    <Scroller label="Findings" className="findings">
      {findings.length > 0 && <h2 className="list-heading">{plural(findings.length, 'finding')}</h2>}
      <ul>
        {findings.slice(0, listed).map((finding) => {
          const { rule, field, start, severity, match, message, suggestion } = finding;
          const fix = fixOf(finding);
          return (
            <li
              key={`${field} ${start} ${rule}`}
              aria-current={finding === active}
              ref={finding === active ? reveal : undefined}
            >
              <ToneIcon tone={severity === 'error' ? 'bad' : 'warn'} label={severity} />
              <button type="button" className="grow" onClick={() => onShow(finding)}>
                <strong>{match.slice(0, 80)}</strong>{' '}
                <small>{field ? `in the ${field}` : `line ${finding.line}`}</small>
                <div className="muted small">
                  {message} {!fix?.label.startsWith('Change') && suggestion}
                </div>
              </button>
              {fix && (
                <Button title={fix.text.trim() || undefined} onClick={() => onFix(finding, fix)}>
                  {fix.label}
                </Button>
              )}
            </li>
          );
        })}
        {findings.length > listed && (
          <li>
            <span className="grow muted">The first {listed} are listed.</span>
            <Button onClick={() => setListed(listed + LISTED_AT_ONCE)}>Show more</Button>
          </li>
        )}
        {findings.length === 0 && (
          <li>
            <ToneIcon tone="good" /> Nothing strays from the brand voice.
          </li>
        )}
        {strict && <li className="muted small">{STRICT_NOTICE}</li>}
      </ul>
    </Scroller>
  );
}
