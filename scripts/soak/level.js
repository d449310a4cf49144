/** The rule by which memory is level. */

/**
 * In MiB. JavaScript's heap rises and falls with the compiler's bounded table of constants. Resident memory also holds
 * what the allocators keep for later.
 */
export const ALLOWED_GROWTH = { resident: 32, javascript: 8, heddle: 1 };

function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** From the second quarter of the samples to the last, by their medians. In the first, caches fill. */
export function judge(samples) {
  const quarter = Math.floor(samples.length / 4);
  return Object.entries(ALLOWED_GROWTH).map(([name, allowed]) => {
    const values = samples.map((sample) => sample[name]);
    const [early, late] = [values.slice(quarter, 2 * quarter), values.slice(-quarter)].map(median);
    return { name, early, late, allowed, isLevel: late - early <= allowed };
  });
}
