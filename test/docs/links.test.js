import { existsSync } from 'node:fs';
import GithubSlugger from 'github-slugger';
import { expect, test } from 'vitest';
import { ROOT, tokensOf } from '../../scripts/markdown.js';
import { PAGES } from './pages.js';

function anchorsOf(page) {
  const slugger = new GithubSlugger();
  return tokensOf(page, 'heading').map(({ text }) => `#${slugger.slug(text)}`);
}

function linksOf(page) {
  return [...tokensOf(page, 'link'), ...tokensOf(page, 'image')]
    .map(({ href }) => new URL(href, new URL(page, ROOT)))
    .filter(({ protocol }) => protocol === 'file:');
}

const isSound = (link) => existsSync(link) && (!link.hash || anchorsOf(link).includes(link.hash));

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  expect(
    linksOf(page)
      .filter((link) => !isSound(link))
      .map(String),
  ).toEqual([]);
});

test('the README links to every page', () => {
  const linked = linksOf('README.md').map(({ pathname }) => pathname);
  expect(PAGES.filter((page) => !linked.includes(new URL(page, ROOT).pathname))).toEqual(['README.md']);
});
