/** The page's entry point, which connects its controls. */
import { find, make } from './dom.ts';
import { EXAMPLES } from './examples.ts';
import { LISTINGS } from './listing.ts';
import type { Tab } from './playground.ts';
import { Playground } from './playground.ts';
import './page.css';
import './editor.css';
import { createTabs } from './tabs.ts';

const links = EXAMPLES.map(({ id, title }) => make('a', { href: `#${id}` }, title));
find('examples').append(...links);

function chosenExample() {
  const chosen = EXAMPLES.find(({ id }) => location.hash === `#${id}`) ?? EXAMPLES[0];
  for (const [index, link] of links.entries()) link.ariaCurrent = EXAMPLES[index] === chosen ? 'page' : null;
  return chosen;
}

const playground = new Playground(chosenExample());
addEventListener('hashchange', () => playground.open(chosenExample()));

const listings = Object.fromEntries(Object.entries(LISTINGS).map(([name, { title }]) => [name, title]));
const titles = { result: 'Result', explain: 'Explain', ...listings } as Record<Tab, string>;
createTabs(find('tabs'), find('panel'), titles, (tab) => playground.showTab(tab));

const sanitize = find<HTMLInputElement>('sanitize');
sanitize.onchange = () => playground.change({ sanitize: sanitize.checked });
find('run').onclick = () => playground.run();
find('reset').onclick = () => playground.reset();
find('stop').onclick = () => {
  // The button is about to be disabled, which would lose the keyboard's place.
  find('run').focus();
  playground.stop();
};
addEventListener('keydown', (event) => {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  playground.run();
});
