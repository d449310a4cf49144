/** Keeps what a fragment shader gives, from whichever `return`, until the stages after it want it. */
import type { FragmentColors } from '../../../builtins/output/index.ts';
import type { Builder } from '../../../ir/builder.ts';
import type { StageVariable } from '../../../ir/module.ts';
import type { Value } from '../../../ir/nodes.ts';
import { Memory } from '../../../ir/values.ts';
import { scalarTypes } from '../../../passes/lower/places.ts';
import { placesOf } from '../records.ts';
import { wordTypeOf } from './interpolation.ts';

export class FragmentOutputs {
  readonly #builder: Builder;
  readonly #memories = new Map<StageVariable, Memory>();

  constructor(builder: Builder, outputs: readonly StageVariable[]) {
    this.#builder = builder;
    for (const output of outputs) {
      const memory = new Memory('private', output.name, 4 * scalarTypes(output.type).length);
      builder.perform('declare', [memory], true);
      this.#memories.set(output, memory);
    }
  }

  keep(output: StageVariable, scalars: readonly Value[]): void {
    const [builder, memory] = [this.#builder, this.#memories.get(output) as Memory];
    scalars.forEach((scalar, index) =>
      builder.write(memory, 4 * index, builder.convert(scalar, wordTypeOf(scalar.type))),
    );
  }

  builtin(name: string): Value | undefined {
    const output = [...this.#memories.keys()].find(({ builtin }) => builtin === name);
    return output && this.#scalarsOf(output)[0];
  }

  colors(): FragmentColors {
    const [colors, second]: Value[][][] = [[], []];
    for (const output of this.#memories.keys()) {
      const scalars = this.#scalarsOf(output);
      placesOf(output).forEach((place, index) => {
        const color = ((output.blendSource ? second : colors)[place >> 2] ??= []);
        while (color.length < (place & 3)) color.push(this.#builder.operand(scalars[index].type, 0));
        color[place & 3] = scalars[index];
      });
    }
    return { colors, secondSource: second.at(0) };
  }

  #scalarsOf(output: StageVariable): Value[] {
    const memory = this.#memories.get(output) as Memory;
    return scalarTypes(output.type).map((type, index) => this.#builder.read(wordTypeOf(type), memory, 4 * index));
  }
}
