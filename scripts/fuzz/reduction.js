/** Making a failing input smaller. */

/** Removes runs of `parts`, from long to short, for as long as `await stillFails(rest)` holds. */
export async function removeRuns(parts, stillFails) {
  let kept = parts;
  for (let length = Math.ceil(kept.length / 2); length >= 1; length = Math.floor(length / 2)) {
    // From the end, since what comes later uses what came before.
    for (let end = kept.length; end > 0; end -= length) {
      const rest = kept.toSpliced(Math.max(0, end - length), Math.min(length, end));
      if (await stillFails(rest)) kept = rest;
    }
  }
  return kept;
}

export async function reduceBytes(input, stillFails) {
  return Uint8Array.from(await removeRuns([...input], (bytes) => stillFails(Uint8Array.from(bytes))));
}
