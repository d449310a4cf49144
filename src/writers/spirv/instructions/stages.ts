/** What enters and leaves a stage, and what only fragments do. */
import type { StageVariable } from '../../../ir/module.ts';
import type { OperationOf } from '../../../ir/nodes.ts';
import type { Type } from '../../../ir/types.ts';
import { partCount, partType, u32 } from '../../../ir/types.ts';
import type { Emitter, Writer, Writers } from '../emitter.ts';
import { within } from '../emitter.ts';
import type { Place } from '../globals.ts';
import { saturate } from './arithmetic.ts';

const placeOf = (emitter: Emitter, variable: StageVariable) => emitter.globals.stageVariables.get(variable) as Place;

/** Vulkan leaves a depth outside 0 to 1 undefined. */
const output: Writer<OperationOf<'output'>> = (emitter, { attribute, operands: [value] }) => {
  const id = emitter.id(value);
  const written = attribute.builtin === 'frag_depth' ? saturate(emitter, value.type, id) : id;
  emitter.store(placeOf(emitter, attribute), value.type, written);
};

/** The instructions take a scalar or a vector, so anything larger is put together from its parts. */
function interpolated(emitter: Emitter, name: string, place: Place, type: Type, position: readonly number[]): number {
  if (type.kind === 'scalar' || type.kind === 'vector')
    return emitter.extended(name, type, [emitter.pointerTo(place, type), ...position]);
  const parts = Array.from({ length: partCount(type) }, (_, index) =>
    interpolated(emitter, name, within(place, emitter.constants.word(index)), partType(type, index), position),
  );
  return emitter.emit('CompositeConstruct', type, parts);
}

const interpolate: Writer<OperationOf<'interpolate'>> = (emitter, { type, attribute, operands }) => {
  const where = operands.length === 0 ? 'Centroid' : operands[0].type === u32 ? 'Sample' : 'Offset';
  emitter.assembly.require('InterpolationFunction');
  return interpolated(emitter, `InterpolateAt${where}`, placeOf(emitter, attribute), type, emitter.ids(operands));
};

const derivative: Writer<OperationOf<'derivative'>> = (emitter, { type, attribute, operands }) => {
  if (/Fine|Coarse/.test(attribute)) emitter.assembly.require('DerivativeControl');
  return emitter.emit(
    attribute.replace(/^(dp|f)/, (start) => start.toUpperCase()),
    type,
    emitter.ids(operands),
  );
};

export const STAGES: Writers = {
  input: (emitter, { type, attribute }) => emitter.load(placeOf(emitter, attribute), type),
  discard: (emitter) => {
    emitter.assembly.require('DemoteToHelperInvocation');
    emitter.code.add('DemoteToHelperInvocation', []);
  },
  output,
  interpolate,
  derivative,
};
