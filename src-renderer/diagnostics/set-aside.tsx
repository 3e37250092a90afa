import { type ReactNode, useState } from 'react';
import { api, useAction, useRead } from '../kit/api.ts';
import { Button } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { count, fileName } from '../kit/format.ts';
import { Row, Section } from '../kit/layout.tsx';

/** The files that repairs have left. They hold memories, which forgetting does not reach there. */
export function SetAside(): ReactNode {
  const [asking, setAsking] = useState<string>();
  const files = useRead(['set-aside'], () => api.repair['set-aside'].$get()).data ?? [];
  const close = (): void => setAsking(undefined);
  const remove = useAction((path: string) => api.repair['delete-set-aside'].$post({ json: { path } }), {
    failsInPlace: true,
    done: close,
  });
  if (files.length === 0) return null;
  return (
    <Section title="Set aside by a repair">
      <div className="card">
        {files.map(({ path, bytes }) => (
          <Row
            key={path}
            title={path}
            detail={`${count(bytes / 1000)} KB. It may still hold memories that you forget later.`}
          >
            <Button onClick={() => setAsking(path)}>Delete…</Button>
          </Row>
        ))}
      </div>
      {asking && (
        <Dialog
          title={`Delete ${fileName(asking)}?`}
          onClose={close}
          action={remove}
          confirm={{ label: 'Delete', danger: true, run: () => remove.mutate(asking) }}
        >
          <p>Whatever is in this file alone is gone for good. Your present brain and its backup stay.</p>
        </Dialog>
      )}
    </Section>
  );
}
