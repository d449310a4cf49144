/** Short remarks at the ends of the editor's lines. */
import type { EditorState } from '@codemirror/state';
import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, WidgetType } from '@codemirror/view';
import { make } from './dom.ts';

export interface Note {
  readonly line: number;
  readonly text: string;
  readonly tone: 'plain' | 'fast' | 'slow' | 'fault';
}

export const badgeOf = ({ text, tone }: Note) => make('span', { className: `note ${tone}` }, text);

class NoteWidget extends WidgetType {
  readonly note: Note;

  constructor(note: Note) {
    super();
    this.note = note;
  }

  override eq({ note }: NoteWidget): boolean {
    return note.text === this.note.text && note.tone === this.note.tone;
  }

  toDOM(): HTMLElement {
    return badgeOf(this.note);
  }
}

export const setNotes = StateEffect.define<readonly Note[]>();

function decorate({ doc }: EditorState, notes: readonly Note[]) {
  const placed = notes.filter(({ line }) => line >= 1 && line <= doc.lines);
  const at = (note: Note) => Decoration.widget({ widget: new NoteWidget(note), side: 1 }).range(doc.line(note.line).to);
  return Decoration.set(placed.map(at), true);
}

export const notesField = StateField.define({
  create: () => Decoration.none,
  update(notes, { effects, changes, state }) {
    const given = effects.find((effect) => effect.is(setNotes));
    return given ? decorate(state, given.value) : notes.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
