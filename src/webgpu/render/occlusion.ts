import type { OcclusionCounter } from '../../raster/index.ts';
import { refuse } from '../errors.ts';
import type { QuerySet } from '../query-set.ts';

/** The occlusion queries of one pass. */
export class OcclusionQueries {
  readonly #querySet: QuerySet;
  readonly #counters = new Map<number, OcclusionCounter>();

  constructor(querySet: QuerySet) {
    if (querySet.type !== 'occlusion') refuse(`${querySet.name} is not of the type 'occlusion'`);
    this.#querySet = querySet;
  }

  begin(index: number): OcclusionCounter {
    this.#querySet.checkIndex(index);
    if (this.#counters.has(index)) refuse(`this pass has used query ${index} already`);
    const counter = { samples: 0 };
    this.#counters.set(index, counter);
    return counter;
  }

  writeResults(): void {
    for (const [index, { samples }] of this.#counters) this.#querySet.results[index] = BigInt(samples);
  }
}
