/** The fields for a run's size and inputs. */
import type { Analysis, Field, Sketch } from '../protocol.ts';
import { find, make } from './dom.ts';

interface Row {
  readonly element: HTMLElement;
  readonly title: HTMLElement;
  readonly input: HTMLTextAreaElement;
}

export class Form {
  readonly #entries = find<HTMLSelectElement>('entry');
  readonly #fields = find('fields');
  readonly #onValue: (key: string, text: string) => void;
  #rows = new Map<string, Row>();

  constructor(onEntry: (name: string) => void, onValue: (key: string, text: string) => void) {
    this.#entries.onchange = () => onEntry(this.#entries.value);
    this.#onValue = onValue;
  }

  clear(): void {
    this.show({ entries: [], entry: undefined, fields: [] }, {});
  }

  /** Rows stay in place where they can, since the user may be typing in one. */
  show({ entries, entry, fields }: NonNullable<Analysis['form']>, values: Sketch['values']): void {
    const options = entries.map(({ name, kind }) => new Option(`${name} (${kind})`, name, false, name === entry));
    this.#entries.replaceChildren(...options);
    const earlier = this.#rows;
    this.#rows = new Map(fields.map((field) => [field.key, earlier.get(field.key) ?? this.#createRow(field)]));
    for (const [key, { element }] of earlier) if (!this.#rows.has(key)) element.remove();
    for (const [index, { element, title, input }] of [...this.#rows.values()].entries()) {
      const field = fields[index];
      title.replaceChildren(field.label, ' ', make('small', {}, field.hint));
      input.placeholder = field.fallback || 'the shader’s default';
      if (input !== document.activeElement) input.value = values[field.key] || field.fallback;
      const present = this.#fields.children.item(index);
      if (present !== element) this.#fields.insertBefore(element, present);
    }
  }

  #createRow({ key }: Field): Row {
    const title = make('span');
    const input = make('textarea', { rows: 1, spellcheck: false, autocapitalize: 'off' });
    input.oninput = () => this.#onValue(key, input.value);
    return { title, input, element: make('label', { className: 'field' }, title, input) };
  }
}
