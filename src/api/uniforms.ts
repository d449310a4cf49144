/** The option `uniforms` of `explain` and `translate`. */
import { HeddleError } from '../base/diagnostics.ts';
import type { GivenUniform } from '../compiler/translation.ts';
import { listNames } from '../compiler/wording.ts';
import { writeBits } from '../ir/bits.ts';
import type { Layout } from '../ir/layout.ts';
import { roundUp } from '../ir/layout.ts';
import type { Module } from '../ir/module.ts';
import type { Variable } from '../ir/values.ts';
import { checkArrayKind, visitGivenScalars } from '../values/index.ts';
import type { Bindings } from './bindings.ts';
import { keysOf } from './bindings.ts';
import { asView, holdView } from './views.ts';

/** The uniform buffers with this name or `group:binding`, of which there is at least one. */
export function findUniforms(module: Module, key: string): { variable: Variable; layout: Layout }[] {
  const all = module.variables.flatMap((variable) => {
    const { type } = variable;
    return type.kind === 'pointer' && type.space === 'uniform' ? { variable, layout: type.layout } : [];
  });
  const matching = all.filter(({ variable }) => keysOf(variable).includes(key));
  if (matching.length > 0) return matching;
  const known = listNames(all.map(({ variable }) => variable));
  throw new HeddleError('invalid-binding', `the shader has no uniform buffer '${key}'; it has ${known}`);
}

export function readUniforms(module: Module, uniforms: Bindings): Map<Variable, GivenUniform> {
  const given = new Map<Variable, GivenUniform>();
  for (const [key, value] of Object.entries(uniforms)) {
    for (const { variable, layout } of findUniforms(module, key))
      if (value !== undefined) given.set(variable, readUniform(variable.name, layout, value));
  }
  return given;
}

function readUniform(name: string, layout: Layout, value: unknown): GivenUniform {
  const array = asView(name, value);
  if (array) {
    checkArrayKind(layout, array, name);
    const { bytes } = holdView(name, array);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    return { view, has: (offset, size) => offset + size <= view.byteLength };
  }
  const view = new DataView(new ArrayBuffer(roundUp(layout.size, 4)));
  const known = new Set<number>();
  visitGivenScalars(layout, value, name, (offset, type, bits) => {
    writeBits(view, offset, type, bits);
    for (let byte = 0; byte < type.bits / 8; byte++) known.add(offset + byte);
  });
  return { view, has: (offset, size) => known.has(offset) || known.has(offset + size - 1) };
}
