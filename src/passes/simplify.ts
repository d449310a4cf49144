/** Folds all that the simplifying builder can, with no other change to make. */
import { Copier } from '../ir/copier.ts';
import type { Block, Func, Region, Value } from '../ir/nodes.ts';
import { typesOf } from '../ir/nodes.ts';
import { rebuild } from './rebuild.ts';

export function simplify(func: Func): void {
  rebuild(func, (builder) => new Simplifier(builder));
}

/** Adds to the builder's work the rules that need to see a whole loop before it is built. */
class Simplifier extends Copier {
  protected override copyRegion(region: Region): Value[] {
    if (region.form !== 'loop') return super.copyRegion(region);
    const [body] = region.bodies;
    if (body.end.form === 'continue') return super.copyRegion(region);
    // With no way back to its start, a loop is a block.
    this.bind(region.parameters, this.valuesOf(region.operands));
    return this.builder.block(typesOf(region.results), (block) => {
      this.targets.set(region, block);
      this.copyBlock(body);
    });
  }

  /** A parameter that each iteration hands back untouched, or sets to its first value, always has that value. */
  protected override copyBody(region: Region, body: Block, copy: Region): void {
    this.targets.set(region, copy);
    region.parameters.forEach((parameter, index) => {
      const next = body.end.operands[index];
      const isIdle = next === parameter || next === region.operands[index];
      copy.parameters[index].name = parameter.name;
      this.values.set(parameter, isIdle ? copy.operands[index] : copy.parameters[index]);
    });
    this.copyBlock(body);
  }
}
