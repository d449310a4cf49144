/** Reads the manual's pages. */
import { readFileSync } from 'node:fs';
import { marked } from 'marked';

export const ROOT = new URL('..', import.meta.url);

/** Every token of one type in a page, however deeply it is nested. The path is from the root. */
export function tokensOf(page, type) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(new URL(page, ROOT), 'utf8')), (token) => {
    if (token.type === type) found.push(token);
  });
  return found;
}

/** Each table is a list of rows, and each row has its `name` from the first column and its other `cells` by heading. */
export function tablesOf(page) {
  const plain = ({ text }) => text.replaceAll('**', '');
  return tokensOf(page, 'table').map(({ header, rows }) =>
    rows.map(([first, ...cells]) => ({
      name: plain(first),
      cells: Object.fromEntries(cells.map((cell, index) => [plain(header[index + 1]), plain(cell)])),
    })),
  );
}
