/** The `check` and `check-not` lines of a pass test. */

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Gives the first line that does not hold of `text`, if any. Each line is `{ kind, text }`. */
export function firstUnmet(lines, text) {
  return lines.find((line, index) => {
    // A `check-not` reaches as far as the next `check`, so it is judged together with that.
    if (line.kind === 'check-not' && index < lines.length - 1) return false;
    return !patternOf(lines.slice(0, index + 1)).test(text);
  });
}

function patternOf(lines) {
  let groups = new Map();
  let groupCount = 0;
  const placeholder = (name, binds) => {
    if (groups.has(name)) return `\\${groups.get(name)}(?![\\w.])`;
    if (!binds) return '%[\\w.]+';
    groups.set(name, ++groupCount);
    return '(%[\\w.]+)(?![\\w.])';
  };
  let pattern = '^';
  let forbidden = '';
  for (const { kind, text } of lines) {
    if (text.startsWith('fn @')) groups = new Map();
    const source = escaped(text).replace(/%\w+/g, (name) => placeholder(name, kind === 'check' && name !== '%_'));
    if (kind === 'check-not') forbidden += `(?!${source})`;
    else {
      pattern += `(?:${forbidden}[^])*?${source}`;
      forbidden = '';
    }
  }
  return new RegExp(`${pattern}(?:${forbidden}[^])*$`);
}
