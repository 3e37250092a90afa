import { type ReactNode, useState } from 'react';
import { api, type Reply, useAction, useRead } from '../kit/api.ts';
import { Button, Form, TextArea, TextField } from '../kit/controls.tsx';
import { fileName } from '../kit/format.ts';
import { useSettled } from '../kit/hooks.ts';
import { Scroller } from '../kit/layout.tsx';
import { Failure, Loaded, Notice } from '../kit/states.tsx';
import { toast } from '../kit/toasts.tsx';
import { useUnsaved } from '../kit/unsaved.ts';
import { ColourField, FilesField } from './brand-fields.tsx';
import { PICTURE_TYPES, upload, uploadPicture } from './files.tsx';
import { LivePage } from './proofs.tsx';
import { Warnings } from './warnings.tsx';

type InUse = Reply<typeof api.kit.answers.$get>;
type Answers = NonNullable<InUse['answers']>;
/** The words to avoid are kept as they are typed. */
type Typed = Omit<Answers, 'avoid'> & { avoid: string };

const TYPING_PAUSE_MS = 200;
const BLANK: Answers = { name: '', accent: '', logo_path: '', font_paths: [], guide_path: '', avoid: [] };

const answersOf = ({ avoid, ...typed }: Typed): Answers => ({
  ...typed,
  avoid: avoid
    .split(/[,;\n]/)
    .map((words) => words.trim())
    .filter(Boolean),
});

function Questions({ answers = BLANK, withOwnFolder, onUndone }: InUse & { onUndone(): void }): ReactNode {
  const [saved, setSaved] = useState<Typed>({ ...answers, avoid: answers.avoid.join(', ') });
  const [typed, setTyped] = useState(saved);
  const change = (part: Partial<Typed>): void => setTyped((current) => ({ ...current, ...part }));
  const isUnsaved = JSON.stringify(typed) !== JSON.stringify(saved);
  useUnsaved(isUnsaved);

  const settled = useSettled(typed, TYPING_PAUSE_MS);
  const json = { ...answersOf(settled), name: settled.name.trim() || 'Your company', avoid: [] };
  const read = useRead(['brand sample', json], () => api.kit.sample.$post({ json }), { keepLast: true, large: true });
  // A half-typed colour leaves the last sample in place.
  const [sample, setSample] = useState(read.data);
  if (read.data && read.data !== sample) setSample(read.data);

  const save = useAction((sent: Typed) => api.kit.$post({ json: answersOf(sent) }), { failsInPlace: true });
  const undo = useAction(() => api.settings.$post({ json: { FRAME_BRAND_DIR: save.data?.earlier_kit ?? '' } }), {
    said: 'The earlier brand is in use again',
    done: onUndone,
  });

  const taking =
    (take: (paths: string[]) => void, send = upload) =>
    (files: File[]): void => {
      Promise.all(files.map(send)).then(
        (paths) => paths.length > 0 && take(paths),
        (error: Error) => toast(error.message, 'bad'),
      );
    };
  const single = (name: 'logo_path' | 'guide_path') =>
    typed[name] ? [{ name: fileName(typed[name]), remove: () => change({ [name]: '' }) }] : [];
  const families = sample?.fontFiles.filter(({ paths }) => paths.some((path) => typed.font_paths.includes(path))) ?? [];
  const without = (paths: string[]): string[] => typed.font_paths.filter((path) => !paths.includes(path));
  const uses = families.length > 1 ? [', for text', ', for headings'] : [];
  const fonts = [
    ...families.map(({ family, paths }, index) => ({
      name: family + (uses[index] ?? ''),
      remove: () => change({ font_paths: without(paths) }),
      action: index > 0 && (
        <Button look="quiet" onClick={() => change({ font_paths: [...paths, ...without(paths)] })}>
          Use for text
        </Button>
      ),
    })),
    // Not read yet, or unreadable.
    ...without(families.flatMap(({ paths }) => paths)).map((path) => ({
      name: fileName(path),
      remove: () => change({ font_paths: without([path]) }),
    })),
  ];

  return (
    <div className="studio-panes">
      <Form className="writing brand-form" onSubmit={() => save.mutate(typed, { onSuccess: () => setSaved(typed) })}>
        <Scroller label="Your brand" className="stack grow">
          <TextField
            label="Company name"
            required
            maxLength={100}
            value={typed.name}
            onChange={(name) => change({ name })}
          />
          <FilesField
            label="Logo"
            hint="SVG, PNG or JPEG, for a white page."
            choose="Choose a logo…"
            accept={PICTURE_TYPES}
            items={single('logo_path')}
            onFiles={taking(
              ([logo_path]) => change({ logo_path, accent: typed.accent === saved.accent ? '' : typed.accent }),
              uploadPicture,
            )}
          />
          <ColourField
            typed={typed.accent}
            inUse={sample?.accent}
            offered={sample?.offered ?? []}
            onChange={(accent) => change({ accent })}
          />
          <FilesField
            label="Fonts"
            hint="Optional. The regular, bold and italic files."
            choose="Add fonts…"
            accept=".ttf,.otf,.woff,.woff2"
            multiple
            items={fonts}
            onFiles={taking((paths) =>
              setTyped((current) => ({ ...current, font_paths: [...new Set([...current.font_paths, ...paths])] })),
            )}
          />
          <TextArea
            label="Words to avoid"
            hint="Optional. Put commas between them."
            rows={2}
            value={typed.avoid}
            onChange={(avoid) => change({ avoid })}
          />
          <FilesField
            label="Brand guide"
            hint="Optional. Colours are read from Markdown or text."
            choose="Choose a guide…"
            accept=".md,.txt,.json,.pdf,.docx"
            items={single('guide_path')}
            onFiles={taking(([guide_path]) => change({ guide_path }))}
          />
        </Scroller>
        <div className="inline form-foot">
          <small className="grow">An earlier kit is kept.</small>
          <Button type="submit" look="primary" busy={save.isPending} disabled={!isUnsaved}>
            Use this brand
          </Button>
        </div>
      </Form>
      <div className="proof">
        <h2 className="inline">Sample</h2>
        <Failure error={save.error ?? read.error} />
        {save.data && !isUnsaved && (
          <Notice
            tone="good"
            title={save.data.in_use ? `Documents now have the ${save.data.name} brand` : 'The kit is saved'}
            action={<Button onClick={() => undo.mutate()}>Undo</Button>}
          >
            <small className="verbatim">{save.data.folder}</small>
          </Notice>
        )}
        {withOwnFolder.length > 0 && (
          <Notice tone="warn" title={`This does not change the brand in: ${withOwnFolder.join(', ')}`}>
            Each names a brand folder in its own settings, as `FRAME_BRAND_DIR`. Remove that there, and restart it.
          </Notice>
        )}
        <Warnings title="Good to know" messages={typed.name || typed.logo_path ? (sample?.notes ?? []) : []} />
        <LivePage styles={sample?.styles} body={sample?.body} />
      </div>
    </div>
  );
}

/** Asks for a name, logo, colour, fonts and words to avoid, beginning with those of the kit in use. */
export function BrandForm(): ReactNode {
  const read = useRead(['brand answers'], () => api.kit.answers.$get(), { large: true });
  const [edition, setEdition] = useState(0);
  const startAgain = (): void => void read.refetch().then(() => setEdition(edition + 1));
  return <Loaded read={read}>{(loaded) => <Questions key={edition} {...loaded} onUndone={startAgain} />}</Loaded>;
}
