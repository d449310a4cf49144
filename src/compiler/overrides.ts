/** The values that a caller gives to a module's overrides. */
import { HeddleError } from '../base/diagnostics.ts';
import type { Module } from '../ir/module.ts';
import { scalarOf } from '../ir/types.ts';
import type { Constant, Override } from '../ir/values.ts';
import { constant } from '../ir/values.ts';

/** By name or by decimal id. */
export type OverrideValues = Readonly<Record<string, number | bigint | boolean>>;

export function givenOverrides(module: Module, constants: OverrideValues): Map<Override, Constant> {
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
  if (typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean') {
    const number = Number(value);
    if (type.family === 'bool' || type.family === 'float') {
      const result = constant(type, number);
      if (Number.isFinite(number) && Number.isFinite(result.value)) return result;
    } else if (typeof value === 'bigint' || Number.isSafeInteger(number)) {
      const result = constant(type, BigInt(value));
      if (BigInt(result.bits) === BigInt(value)) return result;
    }
  }
  throw new HeddleError(
    'invalid-constant',
    `the override '${override.name}' is a ${type.name}, which cannot hold ${String(value)}`,
  );
}
