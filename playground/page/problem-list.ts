import type { Problem } from '../protocol.ts';
import { make, plural } from './dom.ts';
import type { Editor } from './editor.ts';

const MOST_LISTED = 50;

/** The items of the list under the editor. Each leads to its place. */
export function problemItems(problems: readonly Problem[], editor: Editor): HTMLElement[] {
  const items = problems.slice(0, MOST_LISTED).map(({ severity, message, from, to }) => {
    const item = make('li', { className: severity }, make('span', {}, message));
    if (from === undefined) return item;
    const { line, column } = editor.positionOf(from);
    item.prepend(make('button', { className: 'place', onclick: () => editor.show(from, to) }, `${line}:${column}`));
    return item;
  });
  const unlisted = problems.length - items.length;
  return unlisted > 0 ? [...items, make('li', { className: 'info' }, `and ${plural(unlisted, 'other')}`)] : items;
}
