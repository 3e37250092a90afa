import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { defineLanguageFacet, HighlightStyle, Language, syntaxHighlighting } from '@codemirror/language';
import { type Extension, StateEffect, StateField } from '@codemirror/state';
import {
  Decoration,
  type DecorationSet,
  dropCursor,
  EditorView,
  keymap,
  MatchDecorator,
  placeholder,
  ViewPlugin,
  type ViewUpdate,
  WidgetType,
} from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { GFM, parser } from '@lezer/markdown';

const look = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { font: '12.5px / 1.7 var(--mono)', scrollbarWidth: 'thin' },
  '.cm-content': { padding: '12px 0', caretColor: 'var(--text)' },
  '.cm-line': { padding: '0 16px' },
  '.cm-placeholder, .folder': { color: 'var(--muted)' },
  '.cm-dropCursor': { borderLeftColor: 'var(--text)' },
  mark: {
    color: 'inherit',
    background: 'var(--warn-soft)',
    textDecoration: 'underline wavy var(--warn) 1px',
    textUnderlineOffset: '3px',
  },
  'mark.error': { background: 'var(--bad-soft)', textDecorationColor: 'var(--bad)' },
});

const highlights = HighlightStyle.define([
  { tag: [tags.heading, tags.strong], fontWeight: '700' },
  { tag: tags.emphasis, fontStyle: 'italic' },
  { tag: [tags.link, tags.url, tags.labelName], color: 'var(--accent)' },
  { tag: [tags.processingInstruction, tags.comment, tags.contentSeparator], color: 'var(--muted)' },
]);

export const setUnderlines = StateEffect.define<DecorationSet>();

const underlines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (held, { effects, changes }) =>
    effects.findLast((effect) => effect.is(setUnderlines))?.value ?? held.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

class Ellipsis extends WidgetType {
  toDOM = (): HTMLElement => Object.assign(document.createElement('span'), { className: 'folder', textContent: '…/' });
}

/** The folder that a pasted picture is kept in would fill two lines, and means nothing to its author. */
const keptFolder = new MatchDecorator({
  regexp: /(?<=\]\(<)[^<>]{1,300}\/window\/files\/[\da-f]{12}\//g,
  decoration: Decoration.replace({ widget: new Ellipsis() }),
});

const shortPaths = ViewPlugin.define(
  (view) => ({
    hidden: keptFolder.createDeco(view),
    update(update: ViewUpdate): void {
      this.hidden = keptFolder.updateDeco(update, this.hidden);
    },
  }),
  {
    decorations: ({ hidden }) => hidden,
    provide: (plugin) => EditorView.atomicRanges.of((view) => view.plugin(plugin)?.hidden ?? Decoration.none),
  },
);

export const markdownEditing: Extension = [
  look,
  history(),
  keymap.of([...defaultKeymap, ...historyKeymap]),
  // CodeMirror's own Markdown package would bring parsers for HTML, CSS and JavaScript along.
  new Language(defineLanguageFacet(), parser.configure(GFM)),
  syntaxHighlighting(highlights),
  underlines,
  shortPaths,
  dropCursor(),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ 'aria-label': 'Markdown', tabindex: '0' }),
  placeholder('Write in Markdown. ## starts a heading, and - a list.'),
];
