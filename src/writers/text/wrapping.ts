const LONGEST_LINE = 120;

/** Where the items of the outermost lists in a line end, just after their commas. */
function outermostCommas(line: string): number[] {
  let [depth, least] = [0, Infinity];
  let commas: number[] = [];
  // What touches `<` is a template, whose commas part no list.
  for (const { 0: token, index } of line.matchAll(/\w<[\w<>, ]*>|[()[\]{},]/g)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth--;
    else if (token === ',' && depth <= least) {
      if (depth < least) [least, commas] = [depth, []];
      commas.push(index + 1);
    }
  }
  return commas;
}

/** Breaks a long line between the arguments of its outermost calls. */
export function wrap(line: string): string {
  if (line.length <= LONGEST_LINE) return line;
  const margin = ' '.repeat(line.search(/\S/) + 3);
  const lines: string[] = [];
  let [start, end] = [0, 0];
  for (const next of [...outermostCommas(line), line.length]) {
    if (end > start && next - start + (start > 0 ? margin.length : 0) > LONGEST_LINE) {
      lines.push(line.slice(start, end));
      start = end;
    }
    end = next;
  }
  return [...lines, line.slice(start)].join(`\n${margin}`);
}
