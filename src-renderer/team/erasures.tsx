import { type ReactNode, useState } from 'react';
import { Button, CopyButton } from '../kit/controls.tsx';
import { holdings, moment } from '../kit/format.ts';
import { Row, Section } from '../kit/layout.tsx';
import { type Administered, personOf } from './changes.tsx';

const AT_FIRST = 10;

export function Erasures({ team }: { team: Administered }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const { erasures } = team.admin;
  const more = !showsAll && erasures.length > AT_FIRST && (
    <Button onClick={() => setShowsAll(true)}>{`Show the latest ${erasures.length}`}</Button>
  );
  return (
    <Section title="Erasures" actions={more}>
      <div className="card">
        {erasures.length === 0 && (
          <Row
            title="Nothing has been erased"
            detail="Who erased how much, and when, is listed here. The text is not."
          />
        )}
        {erasures.slice(0, showsAll ? undefined : AT_FIRST).map(({ at, account, ids, ...counts }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: one erasure has an entry for each domain, and they may be alike.
          <Row key={index} title={`${personOf(account)} erased ${holdings(counts)}`} detail={moment(at)}>
            {ids.length > 0 && <CopyButton text={() => ids.join('\n')}>Copy ids</CopyButton>}
          </Row>
        ))}
      </div>
    </Section>
  );
}
