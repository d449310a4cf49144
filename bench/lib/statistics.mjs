export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const geomean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export const summarize = (samples) => ({
  min: samples.reduce((least, { wall }) => Math.min(least, wall), Infinity),
  median: median(samples.map(({ wall }) => wall)),
  cpu: median(samples.map(({ cpu }) => cpu)),
  samples: samples.length,
});

/**
 * How many times faster engine `label` is than the fastest of `rivals` on each kernel, as a geomean.
 * If it or all the rivals have no valid time for some kernel, `min` and `median` are null, `missing`
 * names those kernels and `partial` covers the others.
 */
export function speedup(rows, label, rivals) {
  const missing = [];
  const ratios = { min: [], median: [] };
  for (const [kernel, { cells }] of Object.entries(rows)) {
    const valid = rivals.map((rival) => cells[rival]).filter(({ status }) => status === 'ok');
    if (cells[label].status !== 'ok' || valid.length === 0) {
      missing.push(kernel);
      continue;
    }
    for (const key of ['min', 'median'])
      ratios[key].push(Math.min(...valid.map((cell) => cell[key])) / cells[label][key]);
  }
  const means = ratios.min.length ? { min: geomean(ratios.min), median: geomean(ratios.median) } : null;
  return missing.length ? { min: null, median: null, missing, partial: means } : means;
}

/** Every engine's speedup over each peer, and over whichever peer is best on each kernel. */
export function speedups(rows, engines, { bestIncludesJs }) {
  const peers = engines.filter(({ isPeer }) => isPeer).map(({ label }) => label);
  const best = peers.filter((label) => bestIncludesJs || label !== 'js');
  const baselines = (peers.length ? peers : [engines[0].label]).map((label) => [label, [label]]);
  if (best.length > 1) baselines.push(['best peer', best]);
  const against = (rivals) => Object.fromEntries(engines.map(({ label }) => [label, speedup(rows, label, rivals)]));
  return Object.fromEntries(baselines.map(([name, rivals]) => [name, against(rivals)]));
}
