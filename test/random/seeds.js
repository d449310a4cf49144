/**
 * `RANDOM_SEED` is the first seed, and `RANDOM_COUNT` the number of programs that each random test tries:
 *
 *     RANDOM_SEED=5000 RANDOM_COUNT=2000 npx vitest run test/random
 */
import { times } from './generator/random.js';

const FIRST_SEED = Number(process.env.RANDOM_SEED ?? 1);

export const SEEDS = times(Number(process.env.RANDOM_COUNT ?? 50), (index) => FIRST_SEED + index);
