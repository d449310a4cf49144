import { make } from './dom.ts';

/** Fills a tab list, which the arrow keys, Home and End move through. The first tab starts selected. */
export function createTabs<Name extends string>(
  list: HTMLElement,
  panel: HTMLElement,
  titles: Readonly<Record<Name, string>>,
  onSelect: (name: Name) => void,
): void {
  const names = Object.keys(titles) as Name[];
  const tabs = names.map((name) =>
    make('button', { role: 'tab', id: `tab-${name}`, onclick: () => select(name) }, titles[name]),
  );
  const mark = (name: Name) => {
    for (const [index, tab] of tabs.entries()) {
      tab.ariaSelected = `${names[index] === name}`;
      tab.tabIndex = names[index] === name ? 0 : -1;
      tab.setAttribute('aria-controls', panel.id);
    }
    panel.setAttribute('aria-labelledby', `tab-${name}`);
  };
  const select = (name: Name) => {
    mark(name);
    onSelect(name);
  };
  list.onkeydown = (event) => {
    const at = tabs.findIndex((tab) => tab === event.target);
    const moves: Partial<Record<string, number>> = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 };
    const wanted = moves[event.key];
    if (wanted === undefined || event.altKey) return;
    event.preventDefault();
    const index = (wanted + tabs.length) % tabs.length;
    tabs[index].focus();
    select(names[index]);
  };
  list.append(...tabs);
  mark(names[0]);
}
