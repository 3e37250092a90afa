import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { PageLayout, Section } from '../kit/layout.tsx';
import { Empty, Loaded } from '../kit/states.tsx';
import { AddSource, useSyncJob } from './add-source.tsx';
import { SourceRow } from './source-row.tsx';
import { useSources } from './use-sources.ts';

export function SourcesPage(): ReactNode {
  const job = useSyncJob();
  return (
    <PageLayout title="Sources" lead="The folders, files and exports that your AI apps can answer from.">
      <div className="card-form">
        <AddSource job={job} />
      </div>
      <Section title="Your sources">
        <Loaded read={useSources()}>
          {(sources) => (
            <div className="card">
              {sources.map((source) => (
                <SourceRow key={source.id} source={source} job={job} />
              ))}
              {sources.length === 0 && (
                <Empty icon={FolderOpen} title="No sources yet">
                  Start with what people ask about most, such as your handbook. Answers will name the file that they
                  came from.
                </Empty>
              )}
            </div>
          )}
        </Loaded>
      </Section>
    </PageLayout>
  );
}
