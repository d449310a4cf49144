/** The option `uniforms` of `explain` and `translate`. */
import { HeddleError } from '../base/diagnostics.ts';
import type { GivenUniform } from '../compiler/translation.ts';
import { writeBits } from '../ir/bits.ts';
import type { Layout } from '../ir/layout.ts';
import { roundUp } from '../ir/layout.ts';
import type { Module } from '../ir/module.ts';
import type { Variable } from '../ir/values.ts';
import { checkArrayKind, visitGivenScalars } from '../values/index.ts';
import type { Bindings } from './bindings.ts';
import { keysOf } from './bindings.ts';

export function readUniforms(module: Module, uniforms: Bindings): Map<Variable, GivenUniform> {
  const variables = module.variables.filter(({ type }) => type.kind === 'pointer' && type.space === 'uniform');
  const given = new Map<Variable, GivenUniform>();
  for (const [key, value] of Object.entries(uniforms)) {
    const matching = variables.filter((variable) => keysOf(variable).includes(key));
    if (matching.length === 0) {
      const known = variables.map(({ name }) => `'${name}'`).join(', ') || 'none';
      throw new HeddleError('invalid-binding', `the shader has no uniform buffer '${key}'; it has ${known}`);
    }
    for (const variable of matching) {
      const { name, type } = variable;
      if (value !== undefined && type.kind === 'pointer') given.set(variable, readUniform(name, type.layout, value));
    }
  }
  return given;
}

function readUniform(name: string, layout: Layout, value: unknown): GivenUniform {
  if (ArrayBuffer.isView(value)) {
    checkArrayKind(layout, value, name);
    const view = new DataView(value.buffer, value.byteOffset, value.byteLength);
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
