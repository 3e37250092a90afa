import { Plus } from 'lucide-react';
import { type ReactNode, useId, useRef } from 'react';
import { Button } from '../kit/controls.tsx';
import { BLOCKS, blockAt, SETTINGS, settingIn } from './blocks.ts';
import type { EditorHandle } from './editor.tsx';
import { FileButton, PICTURE_TYPES } from './files.tsx';

type Props = { hasCover: boolean; onEdit: EditorHandle['edit']; onPictures(files: File[]): void };

export function InsertMenu({ hasCover, onEdit, onPictures }: Props): ReactNode {
  const id = useId();
  const menu = useRef<HTMLFieldSetElement>(null);
  const item = (label: string, make: Parameters<Props['onEdit']>[0]): ReactNode => (
    <Button
      key={label}
      onClick={() => {
        menu.current?.hidePopover();
        onEdit(make);
      }}
    >
      {label}
    </Button>
  );
  return (
    <div className="insert">
      <Button icon={Plus} popoverTarget={id}>
        Insert
      </Button>
      <fieldset id={id} ref={menu} popover="auto" aria-label="Insert">
        <FileButton
          accept={PICTURE_TYPES}
          multiple
          onFiles={(files) => {
            menu.current?.hidePopover();
            onPictures(files);
          }}
        >
          Picture…
        </FileButton>
        {Object.entries(BLOCKS).map(([label, block]) =>
          item(label, (text, selection) => blockAt(block, text, selection)),
        )}
        {Object.entries(SETTINGS).map(
          ([label, setting]) => (hasCover || label !== 'Cover page') && item(label, (text) => settingIn(setting, text)),
        )}
      </fieldset>
    </div>
  );
}
