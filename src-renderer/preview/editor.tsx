import { EditorState, Transaction } from '@codemirror/state';
import { Decoration, EditorView } from '@codemirror/view';
import { type ReactNode, type Ref, useEffectEvent, useImperativeHandle, useLayoutEffect, useRef } from 'react';
import type { Insertion } from './blocks.ts';
import { markdownEditing, setUnderlines } from './editor-extensions.ts';
import type { Finding } from './live-preview.ts';
import type { Span } from './spans.ts';

export type Located = Finding & Span;

export type EditorHandle = {
  select(span: Span): void;
  /** Makes an edit that Undo takes back, given the text and the selection as they are now. */
  edit(make: (text: string, selection: { from: number; to: number }) => Insertion): void;
};

type Props = {
  ref: Ref<EditorHandle>;
  text: string;
  findings: Located[];
  onChange(text: string): void;
  onCaret(offset: number): void;
  onPictures(files: File[]): void;
};

/** Word puts a picture of the copied text beside the text, and a file manager puts the name beside the file. */
function pastedPictures(data: DataTransfer | null): File[] {
  const files = [...(data?.files ?? [])].filter(({ type }) => type.startsWith('image/'));
  const text = data?.getData('text/plain').trim();
  return !text || files.some(({ name }) => text.includes(name)) ? files : [];
}

const isText = ({ name }: File): boolean => /\.(?:md|markdown|txt)$/i.test(name);

export function Editor({ ref, text, findings, onChange, onCaret, onPictures }: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);

  const changed = useEffectEvent(onChange);
  const moved = useEffectEvent(onCaret);
  const take = useEffectEvent((files: File[]): boolean => {
    if (files.length > 0) onPictures(files);
    return files.length > 0;
  });

  useLayoutEffect(() => {
    if (!host.current) return;
    const extensions = [
      markdownEditing,
      EditorView.updateListener.of(({ state, docChanged, selectionSet, transactions }) => {
        if (docChanged && !transactions.some((each) => each.annotation(Transaction.remote)))
          changed(state.doc.toString());
        if (docChanged || selectionSet) moved(state.selection.main.from);
      }),
      EditorView.domEventHandlers({
        paste: (event) => take(pastedPictures(event.clipboardData)),
        drop(event, target) {
          const files = [...(event.dataTransfer?.files ?? [])].filter((file) => !isText(file));
          if (files.length > 0) target.dispatch({ selection: { anchor: target.posAtCoords(event, false) } });
          return take(files);
        },
      }),
    ];
    // The window's policy forbids the <style> that CodeMirror adds to a document. In a shadow root it needs none.
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: 'open' });
    // Coming back from another view keeps the history of edits.
    const state = view.current?.state ?? EditorState.create({ extensions });
    const created = new EditorView({ state, root, parent: root });
    view.current = created;
    return () => created.destroy();
  }, []);

  useLayoutEffect(() => {
    const { doc, selection } = view.current?.state ?? {};
    if (!doc || doc.toString() === text) return;
    view.current?.dispatch({
      changes: { from: 0, to: doc.length, insert: text },
      selection: { anchor: Math.min(doc.length > 0 ? (selection?.main.anchor ?? 0) : text.length, text.length) },
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  }, [text]);

  useLayoutEffect(() => {
    const marks = findings
      .filter(({ start, end }) => start < end)
      .map(({ start, end, severity }) => Decoration.mark({ tagName: 'mark', class: severity }).range(start, end));
    view.current?.dispatch({ effects: setUnderlines.of(Decoration.set(marks, true)) });
  }, [findings]);

  useImperativeHandle(
    ref,
    () => ({
      select({ start, end }) {
        view.current?.dispatch({ selection: { anchor: start, head: end }, scrollIntoView: true });
        view.current?.focus();
      },
      edit(make) {
        if (!view.current) return;
        const { doc, selection } = view.current.state;
        const { start, end, text: insert, selected } = make(doc.toString(), selection.main);
        view.current.dispatch({
          changes: { from: start, to: end, insert },
          selection: { anchor: start + selected[0], head: start + selected[1] },
          scrollIntoView: true,
          userEvent: 'input.insert',
        });
        view.current.focus();
      },
    }),
    [],
  );

  return <div className="editor" ref={host} />;
}
