/** The values that a caller gives to a module's overrides. */
import { HeddleError } from '../base/diagnostics.ts';
import { integerLimits } from '../ir/bits.ts';
import type { Module } from '../ir/module.ts';
import { scalarOf } from '../ir/types.ts';
import type { Constant, Override } from '../ir/values.ts';
import { constant } from '../ir/values.ts';

export function givenOverrides(
  module: Module,
  constants: Readonly<Record<string, number | boolean>>,
): Map<Override, Constant> {
  const given = new Map<Override, Constant>();
  for (const [key, value] of Object.entries(constants)) {
    const override = module.overrides.find(
      ({ name, declaration }) => name === key || `${declaration?.id ?? name}` === key,
    );
    if (!override) {
      const known = module.overrides.map(({ name }) => `'${name}'`).join(', ') || 'none';
      throw new HeddleError('invalid-constant', `the shader has no override '${key}'; it has ${known}`);
    }
    if (given.has(override))
      throw new HeddleError('invalid-constant', `the override '${override.name}' is given twice`);
    given.set(override, convertOverride(override, value));
  }
  return given;
}

function convertOverride(override: Override, value: unknown): Constant {
  const type = scalarOf(override.type);
  if (typeof value === 'number' || typeof value === 'boolean') {
    const number = Number(value);
    const result = constant(type, number);
    const [least, greatest] = integerLimits(type);
    if (type.family === 'bool' ? Number.isFinite(number) : type.family === 'float' && Number.isFinite(result.value))
      return result;
    if (type.family !== 'float' && Number.isInteger(number) && number >= least && number <= greatest) return result;
  }
  throw new HeddleError(
    'invalid-constant',
    `the override '${override.name}' is a ${type.name}, which cannot hold ${String(value)}`,
  );
}
