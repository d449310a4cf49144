// European call and put prices: exp, log, sqrt and division in straight-line code.

function normalCdf(x) {
  const t = 1 / (1 + 0.2316419 * Math.abs(x));
  const series = t * (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
  const tail = 0.39894228 * Math.exp(-0.5 * x * x) * series;
  return x > 0 ? 1 - tail : tail;
}

export default function (scale, kit) {
  const { n: count, repeat } = kit.fit(3e6 * scale, 8e6);
  const rate = 0.03;
  const volatility = 0.25;
  const random = kit.random(9);
  return {
    size: `${count} options`,
    workgroupSize: [128],
    workgroups: [Math.ceil(count / 128)],
    repeat,
    buffers: {
      market: kit.uniform('u32 f32 f32', count, rate, volatility),
      spots: kit.input(random.floats(count, 40, 120)),
      strikes: kit.input(random.floats(count, 50, 110)),
      years: kit.input(random.floats(count, 0.25, 5)),
      prices: kit.output(Float32Array, count * 2),
    },
    reference({ spots, strikes, years, prices }) {
      for (let i = 0; i < count; i++) {
        const spot = spots[i],
          strike = strikes[i],
          t = years[i];
        const spread = volatility * Math.sqrt(t);
        const d1 = (Math.log(spot / strike) + rate * t) / spread + 0.5 * spread;
        const n1 = normalCdf(d1);
        const n2 = normalCdf(d1 - spread);
        const discounted = strike * Math.exp(-rate * t);
        prices[2 * i] = spot * n1 - discounted * n2;
        prices[2 * i + 1] = discounted * (1 - n2) - spot * (1 - n1);
      }
    },
    check: (got, want) => kit.compare(got.prices, want.prices, { abs: 5e-4, rel: 1e-5 }),
  };
}
