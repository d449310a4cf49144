/** Calls to library functions that a module only declares. Each becomes what the builtin of that meaning does. */
import { asOneBuiltin } from '../../../../../ir/checks.ts';
import type { Value } from '../../../../../ir/nodes.ts';
import type { Families } from '../../../../../ir/ops/definition.ts';
import type { Type } from '../../../../../ir/types.ts';
import { typeName } from '../../../../../ir/types.ts';
import type { ValueReader, ValueReaders } from '../../emitter.ts';
import { Emitter } from '../../emitter.ts';
import { byteFunction } from './bytes.ts';
import type { LibraryFunction } from './function.ts';
import { spell } from './function.ts';
import { intrinsic } from './intrinsics.ts';
import { cFunction } from './libm.ts';
import { mangledBuiltin } from './mangled.ts';

/** The words of an `OpFunctionCall` before its arguments. */
const CALL_WORDS = 3;

/** Has a call's arguments for its operands, and blames the function's signature for any fault. */
class CallEmitter extends Emitter {
  readonly #name: string;
  readonly #splatLength: number | undefined;

  constructor({ current, globals, scope, instruction }: Emitter, name: string, splatLength: number | undefined) {
    super(current, globals, scope, instruction);
    this.#name = name;
    this.#splatLength = splatLength;
    this.standAt(instruction, CALL_WORDS);
  }

  override fail(problem: string): never {
    return super.fail(`the library function '${this.#name}' is declared with a wrong signature: ${problem}`);
  }

  override value(index: number, families?: Families): Value {
    const value = super.value(index, families);
    return this.#splatLength && value.type.kind === 'scalar' ? this.splat(value, this.#splatLength) : value;
  }
}

function readCall(caller: Emitter, name: string, { arity, read, takes, splats }: LibraryFunction, type: Type): Value {
  const emitter = new CallEmitter(caller, name, splats && type.kind === 'vector' ? type.count : undefined);
  if (emitter.operandCount !== arity) emitter.fail(`expected ${arity} arguments, found ${emitter.operandCount}`);
  const first = caller.value(1).type;
  if (takes && !takes.includes(spell(first))) emitter.fail(`its first argument cannot be ${typeName(first)}`);
  const result = asOneBuiltin(name, caller.values(undefined, 1), () => read(emitter, type));
  emitter.expect(result.type, type);
  return result;
}

/** The reader of an `OpFunctionCall` to the function with this link name, if it is one of a known library. */
export function libraryFunction(name: string, core: ValueReaders): ValueReader | undefined {
  const found = mangledBuiltin(name, core) ?? byteFunction(name) ?? intrinsic(name) ?? cFunction(name);
  return found && ((emitter, type) => readCall(emitter, name, found, type));
}
