/**
 * Program text as a tree, in which a piece may know simpler pieces that can take its place. The generator offers only
 * those that keep the program free of races and endless loops, so the reducer need not understand WGSL.
 */
class Code {
  simpler = [];

  constructor(parts) {
    this.parts = parts;
  }

  or(...simpler) {
    this.simpler.push(...simpler);
    return this;
  }

  toString() {
    return this.parts.join('');
  }
}

/** A template tag. An array in it stands for its items, one after another. */
export function code(texts, ...pieces) {
  return new Code(texts.flatMap((text, index) => [text, pieces[index] ?? '']).flat());
}

export const commas = (pieces) => code`${pieces.flatMap((piece, index) => (index > 0 ? [', ', piece] : [piece]))}`;

/** Lines, each of which may be left out. */
export const lines = (pieces) => code`${pieces.map((piece) => code`${piece}\n`.or(''))}`;

/** Simplifies the tree in place, for as long as `stillFails` holds for its text. */
export function reduce(root, stillFails) {
  const visit = (piece) => {
    if (!(piece instanceof Code)) return false;
    const { parts, simpler } = piece;
    const index = simpler.findIndex((candidate) => {
      piece.parts = [candidate];
      return stillFails(`${root}`);
    });
    if (index < 0) piece.parts = parts;
    else piece.simpler = simpler.slice(0, index);
    return piece.parts.map(visit).includes(true) || index >= 0;
  };
  while (visit(root));
}

export function indented(text) {
  let depth = 0;
  const indent = (line) => {
    if (line.startsWith('}')) depth--;
    return '  '.repeat(line.endsWith('{') ? depth++ : depth) + line;
  };
  return text
    .trim()
    .split(/\s*\n\s*/)
    .map(indent)
    .join('\n');
}
