import type { ReactNode } from 'react';
import type { KitReview } from '../../src-main/brand/kit/review.ts';
import { Section } from '../kit/layout.tsx';

/** Which file gave what, and which gave nothing. */
export function KitParts({ parts, unused }: Pick<KitReview, 'parts' | 'unused'>): ReactNode {
  return (
    <>
      <Section title="What documents use">
        <div className="card">
          <table>
            <thead>
              <tr>
                <th>Part</th>
                <th>Is</th>
                <th>From</th>
              </tr>
            </thead>
            <tbody>
              {parts.map(({ what, value, file, as }) => (
                <tr key={`${what} ${file}`}>
                  <td>{what}</td>
                  <td>
                    <div className="inline">
                      {value?.startsWith('#') && <span className="swatch" style={{ backgroundColor: value }} />}
                      {value}
                    </div>
                  </td>
                  <td>
                    {file} {as && <small>{as}</small>}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </Section>
      {unused.length > 0 && (
        <Section title="Not used">
          <div className="card">
            <table>
              <thead>
                <tr>
                  <th>File</th>
                  <th>Why</th>
                </tr>
              </thead>
              <tbody>
                {unused.map(({ file, reason }) => (
                  <tr key={file}>
                    <td>{file}</td>
                    <td className="muted">{reason}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        </Section>
      )}
    </>
  );
}
