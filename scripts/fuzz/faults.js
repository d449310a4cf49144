/** Failing cases as files. A file's name holds the seed of its check's choices: `wgsl-12-345.choices-678.wgsl`. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { reduceBytes } from './reduction.js';

/** Of processor time. After this, what has been reached is kept. */
const MOST_SECONDS_REDUCING = 20;

/** Gives the input's path. The fault's description lies beside it. */
export function saveCase(stem, extension, { input, choices }, fault) {
  const path = `${stem}.choices-${choices}.${extension}`;
  mkdirSync(dirname(stem), { recursive: true });
  writeFileSync(path, input);
  writeFileSync(`${stem}.txt`, `${fault.description}\n`);
  return path;
}

export function readCase(path) {
  return { input: new Uint8Array(readFileSync(path)), choices: Number(/\.choices-(\d+)\./.exec(path)?.[1] ?? 0) };
}

/** Writes a smaller input with the same fault beside the file, and gives its path. */
export async function reduceCase(path, { signature }, { reduce = reduceBytes }, sandbox) {
  const { input, choices } = readCase(path);
  const deadline = sandbox.seconds + MOST_SECONDS_REDUCING;
  let deaths = 0;
  const smaller = await reduce(input, async (candidate) => {
    // A process that dies does not say what time it took.
    if (sandbox.seconds + deaths > deadline) return false;
    const { fault } = await sandbox.check({ input: candidate, choices });
    if (fault?.isFatal) deaths++;
    return fault?.signature === signature;
  });
  const reducedPath = path.replace(/(\.\w+)?$/, '.reduced$1');
  writeFileSync(reducedPath, smaller);
  return reducedPath;
}
