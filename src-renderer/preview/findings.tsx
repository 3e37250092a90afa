import { type ReactNode, useState } from 'react';
import { type Finding, STRICT_NOTICE } from '../../src-main/brand/lint/finding.ts';
import { Button } from '../kit/controls.tsx';
import { plural } from '../kit/format.ts';
import { Scroller } from '../kit/layout.tsx';
import { reveal, ToneIcon } from '../kit/states.tsx';
import type { Fix } from './fixes.ts';

const LISTED_AT_ONCE = 200;

/** Without an editor to show them in, as in a chat, findings are only listed. */
type Props<Found> = {
  findings: Found[];
  strict: boolean;
  /** The one under the caret. */
  active?: NoInfer<Found>;
  onShow?(finding: NoInfer<Found>): void;
  fixOf?(finding: NoInfer<Found>): Fix | undefined;
  onFix?(finding: NoInfer<Found>, fix: Fix): void;
};

export function Findings<Found extends Finding>(props: Props<Found>): ReactNode {
  const { findings, strict, active, onShow, fixOf, onFix } = props;
  const Text = onShow ? 'button' : 'div';
  const [listed, setListed] = useState(LISTED_AT_ONCE);
  return (
    <Scroller label="Findings" className="findings">
      {findings.length > 0 && <h2 className="list-heading">{plural(findings.length, 'finding')}</h2>}
      <ul>
        {findings.slice(0, listed).map((finding) => {
          const { rule, field, line, column, severity, match, message, suggestion } = finding;
          const fix = fixOf?.(finding);
          return (
            <li
              key={`${field} ${line} ${column} ${rule}`}
              aria-current={finding === active}
              ref={finding === active ? reveal : undefined}
            >
              <ToneIcon tone={severity === 'error' ? 'bad' : 'warn'} label={severity} />
              <Text className="grow" {...(onShow && { type: 'button', onClick: () => onShow(finding) })}>
                <strong>{match.slice(0, 80)}</strong> <small>{field ? `in the ${field}` : `line ${line}`}</small>
                <div className="muted small">
                  {message} {!fix?.label.startsWith('Change') && suggestion}
                </div>
              </Text>
              {fix && (
                <Button title={fix.text.trim() || undefined} onClick={() => onFix?.(finding, fix)}>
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
