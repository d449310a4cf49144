/** The source, with its problems and notes marked. */
import { defaultKeymap, history, historyKeymap, isolateHistory } from '@codemirror/commands';
import { json } from '@codemirror/lang-json';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { lintGutter, lintKeymap, setDiagnostics } from '@codemirror/lint';
import { Compartment, EditorState } from '@codemirror/state';
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { isGraph } from '../../src/readers/graph/recognise.ts';
import type { Problem } from '../protocol.ts';
import { highlighting, shaderLanguage } from './languages.ts';
import type { Note } from './notes.ts';
import { notesField, setNotes } from './notes.ts';

const language = new Compartment();
const jsonSupport = json();
const languageOf = (source: string) => (isGraph(source) ? jsonSupport : shaderLanguage);

const followLanguage = EditorState.transactionExtender.of(({ docChanged, newDoc, startState }) => {
  const wanted = docChanged && languageOf(newDoc.toString());
  return wanted && wanted !== language.get(startState) ? { effects: language.reconfigure(wanted) } : null;
});

/** Ctrl+Enter is the page's, to run with. Tab is left alone too, so that it moves the focus. */
const KEYS = [...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'), ...historyKeymap, ...lintKeymap];

export class Editor {
  readonly #view: EditorView;
  readonly #onEdit: (source: string) => void;
  /** Each example keeps its own history and selection. */
  readonly #states = new Map<string, EditorState>();
  #id = '';

  constructor(parent: HTMLElement, onEdit: (source: string) => void) {
    this.#view = new EditorView({ parent });
    this.#onEdit = onEdit;
  }

  open(id: string, source: string): void {
    this.#states.set(this.#id, this.#view.state);
    this.#id = id;
    const kept = this.#states.get(id);
    this.#view.setState(kept?.doc.toString() === source ? kept : this.#createState(source));
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  /** As one step that can be undone. */
  replace(source: string): void {
    const changes = { from: 0, to: this.#view.state.doc.length, insert: source };
    this.#view.dispatch({ changes, annotations: isolateHistory.of('full') });
  }

  mark(problems: readonly Problem[], notes: readonly Note[]): void {
    const diagnostics = problems.flatMap(({ from, to, ...problem }) =>
      from === undefined || to === undefined ? [] : { ...problem, from, to },
    );
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics), { effects: setNotes.of(notes) });
  }

  /** Both count from 1. */
  positionOf(offset: number): { line: number; column: number } {
    const { number, from } = this.#view.state.doc.lineAt(offset);
    return { line: number, column: offset - from + 1 };
  }

  showLine(line: number): void {
    const { doc } = this.#view.state;
    const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
    this.show(from, to);
  }

  show(from: number, to = from): void {
    const within = (offset: number) => Math.min(offset, this.#view.state.doc.length);
    this.#view.dispatch({ selection: { anchor: within(from), head: within(to) }, scrollIntoView: true });
    this.#view.focus();
  }

  #createState(doc: string): EditorState {
    return EditorState.create({
      doc,
      extensions: [
        [lintGutter(), lineNumbers(), notesField],
        [history(), indentOnInput(), keymap.of(KEYS)],
        [language.of(languageOf(doc)), followLanguage, highlighting],
        [bracketMatching(), highlightActiveLine(), highlightSpecialChars()],
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': 'Source' }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && this.#onEdit(state.doc.toString())),
      ],
    });
  }
}
