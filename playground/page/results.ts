/** What a run made: each output as a picture, a plot or a table, and what was printed. */
import type { Outcome, Output, Picture } from '../protocol.ts';
import { find, make } from './dom.ts';
import { plotView } from './plot.ts';
import { tableView } from './table.ts';

type View = 'Picture' | 'Plot' | 'Table';

const MOST_ROWS_FOR_TABLE = 32;
const MOST_PRINTED = 100_000;

function pictureView(name: string, { width, height, pixels, hasColors }: Picture): HTMLElement {
  const canvas = make('canvas', {
    width,
    height,
    role: 'img',
    ariaLabel: `A picture of ${name}, ${width} by ${height}`,
  });
  canvas.getContext('2d')?.putImageData(new ImageData(pixels, width, height), 0, 0);
  canvas.classList.toggle('blocky', width <= 128);
  canvas.style.setProperty('--aspect', `${width / height}`);
  const caption = hasColors
    ? []
    : [make('p', { className: 'caption' }, 'Black is the least value, and white the greatest.')];
  return make('div', { className: 'picture' }, canvas, ...caption);
}

function viewsOf({ picture, rowCount }: Output): { all: View[]; usual: View } {
  if (picture) return { all: ['Picture', 'Plot', 'Table'], usual: 'Picture' };
  return {
    all: rowCount > 1 ? ['Plot', 'Table'] : ['Table'],
    usual: rowCount > MOST_ROWS_FOR_TABLE ? 'Plot' : 'Table',
  };
}

export class Results {
  readonly #element = find('outputs');
  /** By the output's name. */
  readonly #chosen = new Map<string, View>();
  #shown: AbortController[] = [];

  clear(): void {
    this.#chosen.clear();
    this.#replace(() => []);
  }

  show({ outputs, printed, timing }: Outcome): void {
    if (timing) this.#replace(() => outputs.map((output) => this.#outputView(output)));
    this.#element.querySelector('.printed')?.remove();
    if (timing && outputs.length === 0 && !printed)
      this.#element.append(make('p', { className: 'message' }, 'It ran, and has no buffer or texture to write.'));
    if (!printed) return;
    const text = printed.length > MOST_PRINTED ? `${printed.slice(0, MOST_PRINTED)}\n(the rest is not shown)` : printed;
    const log = make('pre', { tabIndex: 0, role: 'log', ariaLabel: 'Printed' }, text);
    this.#element.append(make('section', { className: 'printed' }, make('h2', {}, 'Printed'), log));
  }

  /** Dims what no longer follows from the source. */
  set isStale(isStale: boolean) {
    this.#element.classList.toggle('stale', isStale);
  }

  #replace(create: () => HTMLElement[]): void {
    for (const controller of this.#shown.splice(0)) controller.abort();
    this.#element.replaceChildren(...create());
  }

  #outputView(output: Output): HTMLElement {
    const { name, picture } = output;
    const { all, usual } = viewsOf(output);
    const body = make('div');
    let controller: AbortController | undefined;
    const show = (view: View) => {
      controller?.abort();
      this.#shown.push((controller = new AbortController()));
      for (const [index, button] of buttons.entries()) button.ariaPressed = `${all[index] === view}`;
      if (view === 'Picture' && picture) body.replaceChildren(pictureView(name, picture));
      else body.replaceChildren(view === 'Plot' ? plotView(output, controller.signal) : tableView(output));
    };
    const choose = (view: View) => {
      this.#chosen.set(name, view);
      show(view);
    };
    const buttons = all.map((view) => make('button', { onclick: () => choose(view) }, view));
    show(all.find((view) => view === this.#chosen.get(name)) ?? usual);
    const choices = make('div', { className: 'choices', role: 'group', ariaLabel: `Show ${name} as` }, ...buttons);
    const heading = make('div', { className: 'heading' }, make('h2', { className: 'name' }, name), choices);
    return make('section', {}, heading, body);
  }
}
