/** The values that a caller gives to a module's overrides. */
import { HeddleError } from '../base/diagnostics.ts';
import type { Module } from '../ir/module.ts';
import { scalarOf } from '../ir/types.ts';
import type { Constant, Override } from '../ir/values.ts';
import { constant } from '../ir/values.ts';
import { describe, listNames } from './wording.ts';

/** By name or by decimal id. */
export type OverrideValues = Readonly<Record<string, number | bigint | boolean>>;

export function givenOverrides(module: Module, constants: OverrideValues): Map<Override, Constant> {
  const given = new Map<Override, Constant>();
  let byKey: ReadonlyMap<string, Override> | undefined;
  for (const [key, value] of Object.entries(constants)) {
    const override = (byKey ??= overridesByKey(module)).get(key);
    if (!override) {
      const known = listNames(module.overrides);
      throw new HeddleError('invalid-constant', `the shader has no override '${key}'; it has ${known}`);
    }
    if (given.has(override))
      throw new HeddleError('invalid-constant', `the override '${override.name}' is given twice`);
    given.set(override, convertOverride(override, value));
  }
  return given;
}

/** Where two answer to one key, the first has it. */
function overridesByKey({ overrides }: Module): Map<string, Override> {
  const byKey = new Map<string, Override>();
  for (const override of overrides.toReversed()) {
    const { name, declaration } = override;
    byKey.set(name, override).set(`${declaration?.id ?? name}`, override);
  }
  return byKey;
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
    `the override '${override.name}' is a ${type.name}, which cannot hold ${describe(value)}`,
  );
}
