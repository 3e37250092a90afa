import { useMutation, useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { InputOf } from '../../src-main/host/call.ts';
import { codeOf } from '../kit/api-error.ts';
import { Button } from '../kit/controls.tsx';
import { fileName } from '../kit/format.ts';
import { Failure, Loaded, Notice } from '../kit/states.tsx';
import { messagesOf, Warnings } from '../preview/warnings.tsx';
import { callTool, type Shown, tellModel } from './chat.ts';
import { Picture } from './picture.tsx';
import { Question } from './question.tsx';

type Rendered = { revision: number; pageId: string; notes: string[]; outputPath?: string };
type Composed = {
  dryRun: boolean;
  revision: { after: number };
  nodes: { id: string; name: string }[];
  warnings: { message: string }[];
};

type Part = InputOf<'brings_picture'>;

type DrawingProps = {
  part: Part;
  /** The name of a composed frame. */
  name?: string;
  /** At the time of the call. */
  revision: number;
  /** The picture that the model asked for, if it did. */
  image?: string;
  savedAs?: string;
  warnings: string[];
};

/** Beside the design, under its name and the frame's. */
function pngPathOf(design: string, frame = ''): string {
  const ending = frame.slice(0, 40).match(/[\p{L}\p{N}]+/gu) ?? [];
  return `${[design.replace(/(\.brings)?(\.json)?$/i, ''), ...ending].join('-')}.png`;
}

function Drawing({ part, name, revision, image, savedAs, warnings }: DrawingProps): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const read = useQuery({
    queryKey: ['picture'],
    queryFn: () => callTool('brings_picture', part),
    initialData: image ? { value: { revision, notes: [] }, images: [image] } : undefined,
  });
  const outputPath = pngPathOf(part.path, name);
  const save = useMutation({
    async mutationFn(overwrite: boolean) {
      const saved = (await callTool('brings_render', { ...part, outputPath, overwrite })).value as Rendered;
      tellModel(`saved the picture as ${saved.outputPath}`);
      setAsking(false);
      return saved;
    },
    onError: (error) => codeOf(error) === 'file.exists' && setAsking(true),
  });
  const title = name ?? fileName(part.path);
  const drawn = read.data?.value.revision ?? revision;
  const file = save.data?.outputPath ?? savedAs;
  const error = codeOf(save.error) === 'file.exists' ? null : save.error;
  return (
    <>
      <header className="inline wrap">
        <div className="grow">
          <h1 dir="auto">{title}</h1>
          <small className="verbatim" role="status">
            {[name && fileName(part.path), `Revision ${drawn}`, file && `Saved as ${file}`].filter(Boolean).join(' · ')}
          </small>
        </div>
        <Button icon={Download} busy={save.isPending} disabled={!read.data} onClick={() => save.mutate(false)}>
          Save PNG
        </Button>
      </header>
      {isAsking ? (
        <Question
          title={`Replace ${fileName(outputPath)}?`}
          action={{ ...save, error }}
          confirm={{ label: 'Replace', danger: true, run: () => save.mutate(true) }}
          onClose={() => setAsking(false)}
        >
          A file of that name is already beside the design. Replacing it cannot be undone.
        </Question>
      ) : (
        <Failure error={error} />
      )}
      {drawn !== revision && <Notice tone="info" title={`The design has changed since revision ${revision}`} />}
      {save.data && save.data.revision !== drawn && (
        <Notice tone="info" title={`The design has changed, so the PNG shows revision ${save.data.revision}`} />
      )}
      <Loaded read={read}>{({ images: [src = ''] }) => <Picture src={src} alt={title} />}</Loaded>
      <Warnings messages={[...new Set([...warnings, ...(read.data?.value.notes ?? [])])]} />
    </>
  );
}

/** What brings_compose made, or what brings_render drew. */
export function DesignView({ input, value, images }: Shown<Part, Rendered | Composed>): ReactNode {
  // Given each time, so that a saved picture has the white of the one shown.
  const { path, nodeId, background = '#ffffff' } = input;
  if ('nodes' in value) {
    const { dryRun, nodes, revision } = value;
    const warnings = messagesOf(value.warnings);
    if (!dryRun) {
      const part = { path, nodeId: nodes[0]?.id, background };
      return <Drawing part={part} name={nodes[0]?.name} revision={revision.after} warnings={warnings} />;
    }
    return (
      <>
        <Notice tone="info" title="This was a trial, so nothing was drawn or saved" />
        <Warnings messages={warnings} />
      </>
    );
  }
  const { pageId, revision, outputPath, notes } = value;
  const part = { path, pageId, nodeId, background };
  return <Drawing part={part} revision={revision} image={images[0]} savedAs={outputPath} warnings={notes} />;
}
