/** Keeps the page in step with the sketch: an edit is saved, then checked, then run. */
import { isGraph } from '../../src/readers/graph/recognise.ts';
import type { Analysis, ListingName, Problem, Sketch } from '../protocol.ts';
import { find } from './dom.ts';
import { loadDraft, saveDraft } from './drafts.ts';
import { Editor } from './editor.ts';
import type { Example } from './examples.ts';
import { explanationView, notesOf } from './explanation.ts';
import { Form } from './form.ts';
import { placeInGraph } from './graph-places.ts';
import { ListingView } from './listing.ts';
import type { Note } from './notes.ts';
import { problemItems } from './problem-list.ts';
import { Remote } from './remote.ts';
import { Results } from './results.ts';
import { showStatus, showTiming } from './status.ts';

export type Tab = 'result' | 'explain' | ListingName;

/** In milliseconds. */
const [TYPING_PAUSE, PATIENCE] = [250, 3000];

const messageOf = (error: unknown) => (error as Error).message;
const failureOf = (error: unknown): Problem[] => [{ severity: 'error', message: messageOf(error) }];
const isError = ({ severity }: Problem) => severity === 'error';

export class Playground {
  /** Two workers, so that errors and translations still come while a shader runs. */
  readonly #analyst = new Remote();
  readonly #runner = new Remote();
  readonly #editor = new Editor(find('editor'), (source) => this.change({ source }));
  readonly #results = new Results();
  readonly #listing = new ListingView();
  readonly #form = new Form(
    (entry) => this.change({ entry }),
    (key, text) => this.change({ values: { ...this.#sketch.values, [key]: text } }),
  );
  #example!: Example;
  /** Every edit makes a new one, so an answer about another is out of date. */
  #sketch!: Sketch;
  #analysis: Analysis = { problems: [] };
  #tab: Tab = 'result';
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(example: Example) {
    this.open(example);
  }

  open(example: Example): void {
    this.#example = example;
    this.#sketch = { ...loadDraft(example) };
    this.#editor.open(example.id, this.#sketch.source);
    find<HTMLInputElement>('sanitize').checked = this.#sketch.sanitize;
    this.#form.clear();
    this.#results.clear();
    this.#showAnalysis({ problems: [] });
    this.run();
  }

  change(changes: Partial<Sketch>): void {
    this.#sketch = { ...this.#sketch, ...changes };
    find('unsaved').hidden = saveDraft(this.#example, this.#sketch);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#check(find<HTMLInputElement>('live').checked), TYPING_PAUSE);
  }

  reset(): void {
    const { sketch } = this.#example;
    this.#editor.replace(sketch.source);
    this.change({ entry: undefined, ...sketch });
    find<HTMLInputElement>('sanitize').checked = sketch.sanitize;
  }

  run(): void {
    clearTimeout(this.#timer);
    this.#interrupt();
    this.#sketch = { ...this.#sketch };
    showStatus('running', 'Running…');
    void this.#check(true);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#interrupt();
    this.#sketch = { ...this.#sketch };
    this.#results.isStale = true;
    showStatus('stopped', 'Stopped');
    void this.#check(false);
  }

  showTab(tab: Tab): void {
    this.#tab = tab;
    const shown = tab === 'result' || tab === 'explain' ? tab : 'listing';
    for (const id of ['result', 'explain', 'listing']) find(id).hidden = id !== shown;
    if (tab !== 'result' && tab !== 'explain') this.#listing.show(tab, 'Translating…');
    void this.#list();
  }

  #interrupt(): void {
    if (this.#runner.busyFor !== undefined) this.#runner.stop();
  }

  async #check(shouldRun: boolean): Promise<void> {
    const sketch = this.#sketch;
    if ((this.#analyst.busyFor ?? 0) > PATIENCE) this.#analyst.stop();
    const analysis = await this.#analyst.ask('analyse', sketch).catch((error) => ({ problems: failureOf(error) }));
    if (!analysis || sketch !== this.#sketch) return;
    this.#showAnalysis(analysis);
    void this.#list();
    const error = analysis.problems.find(isError);
    if (error) {
      this.#interrupt();
      this.#results.isStale = true;
      showStatus('failed', 'Not run:', error.message);
    } else if (shouldRun) await this.#run(sketch);
    else if (find('status').dataset.state !== 'stopped') {
      this.#interrupt();
      this.#results.isStale = true;
      showStatus('stopped', 'Edited', 'since the last run');
    }
  }

  async #run(sketch: Sketch): Promise<void> {
    this.#interrupt();
    showStatus('running', 'Running…');
    const outcome = await this.#runner
      .ask('run', sketch)
      .catch((error) => ({ timing: undefined, outputs: [], printed: '', problems: failureOf(error) }));
    if (!outcome || sketch !== this.#sketch) return;
    this.#results.show(outcome);
    this.#results.isStale = !outcome.timing;
    this.#showProblems(outcome.problems);
    if (outcome.timing)
      showTiming(outcome.timing, sketch.sanitize ? outcome.problems.filter(isError).length : undefined);
    else showStatus('failed', 'Failed:', outcome.problems[0].message);
  }

  async #list(): Promise<void> {
    const [sketch, tab] = [this.#sketch, this.#tab];
    if (tab === 'result' || tab === 'explain') return;
    const listing = await this.#analyst.ask('list', sketch, tab).catch((error) => `Not available: ${messageOf(error)}`);
    if (listing !== undefined && sketch === this.#sketch && tab === this.#tab) this.#listing.show(tab, listing);
  }

  #showAnalysis(analysis: Analysis): void {
    this.#analysis = analysis;
    if (analysis.form) this.#form.show(analysis.form, this.#sketch.values);
    find('explain').replaceChildren(...explanationView(analysis.explanation, (line) => this.#editor.showLine(line)));
    this.#showProblems([]);
  }

  #showProblems(ofRun: readonly Problem[]): void {
    const { source } = this.#sketch;
    const all = [...this.#analysis.problems, ...ofRun];
    const problems = isGraph(source) ? all.map((problem) => placeInGraph(source, problem)) : all;
    const findings = problems.slice(this.#analysis.problems.length).flatMap((problem) => this.#noteOf(problem));
    // A line's faults matter more than its speed, and there is room for only one of the two.
    const notes = notesOf(this.#analysis.explanation).filter(
      ({ line }) => !findings.some((note) => note.line === line),
    );
    this.#editor.mark(problems, [...findings, ...notes]);
    find('problems').replaceChildren(...problemItems(problems, this.#editor));
  }

  /** A finding's message begins with its kind, or under `map` with its element and then its kind. */
  #noteOf({ from, message }: Problem): Note[] {
    if (from === undefined) return [];
    return [
      {
        line: this.#editor.positionOf(from).line,
        text: message.replace(/^element \d+: /, '').split(':')[0],
        tone: 'fault',
      },
    ];
  }
}
