// SHA-256 of many 64-byte messages: private arrays, rotates, and arrays passed and returned by value.

const primes = [];
for (let n = 2; primes.length < 64; n++) if (primes.every((p) => n % p !== 0)) primes.push(n);
const fractionBits = (x) => Math.floor((x % 1) * 2 ** 32);
const INITIAL = Int32Array.from(primes.slice(0, 8), (p) => fractionBits(Math.sqrt(p)));
const K = Int32Array.from(primes, (p) => fractionBits(Math.cbrt(p)));
const PADDING = Uint32Array.of(0x80000000, ...new Array(14).fill(0), 512);

const rotr = (x, n) => (x >>> n) | (x << (32 - n));
const w = new Int32Array(64);

function compress(state, words, offset) {
  for (let t = 0; t < 16; t++) w[t] = words[offset + t];
  for (let t = 16; t < 64; t++) {
    const s0 = rotr(w[t - 15], 7) ^ rotr(w[t - 15], 18) ^ (w[t - 15] >>> 3);
    const s1 = rotr(w[t - 2], 17) ^ rotr(w[t - 2], 19) ^ (w[t - 2] >>> 10);
    w[t] = w[t - 16] + s0 + w[t - 7] + s1;
  }
  let a = state[0],
    b = state[1],
    c = state[2],
    d = state[3];
  let e = state[4],
    f = state[5],
    g = state[6],
    h = state[7];
  for (let t = 0; t < 64; t++) {
    const t1 = (h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + K[t] + w[t]) | 0;
    const t2 = ((rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c))) | 0;
    h = g;
    g = f;
    f = e;
    e = (d + t1) | 0;
    d = c;
    c = b;
    b = a;
    a = (t1 + t2) | 0;
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
  state[4] += e;
  state[5] += f;
  state[6] += g;
  state[7] += h;
}

export default function (scale, kit) {
  const { n: count, repeat } = kit.fit(70e3 * scale, 2e6);
  return {
    size: `${count} messages`,
    workgroupSize: [64],
    workgroups: [Math.ceil(count / 64)],
    repeat,
    buffers: {
      params: kit.uniform('u32', count),
      messages: kit.input(kit.random(13).uints(count * 16)),
      digests: kit.output(Uint32Array, count * 8),
    },
    reference({ messages, digests }) {
      const state = new Int32Array(8);
      for (let i = 0; i < count; i++) {
        state.set(INITIAL);
        compress(state, messages, i * 16);
        compress(state, PADDING, 0);
        digests.set(state, i * 8);
      }
    },
    check: (got, want) => kit.compare(got.digests, want.digests),
  };
}
