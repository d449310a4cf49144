/**
 * Storage buffers and atomics. HLSL packs structs its own way, so only a plain list of scalars or vectors is a
 * structured buffer. Any other is raw, and a pointer into it is a byte offset.
 */
import { runtimeArrayOf, partLayout } from '../../ir/layout.ts';
import type { Operation, OperationOf, Value } from '../../ir/nodes.ts';
import { lengthOf } from '../../ir/ops/definition.ts';
import type { AtomicOperation } from '../../ir/ops/memory.ts';
import type { PointerType, ScalarType, Type } from '../../ir/types.ts';
import { bool, i32, isInteger, scalarOf, u32, withScalar } from '../../ir/types.ts';
import type { Variable } from '../../ir/values.ts';
import { rootOf } from '../../passes/legalise/pointer-parameters.ts';
import { NOTHING } from '../text/dialect.ts';
import type { Expression } from '../text/expression.ts';
import { atom, binary, call, unary } from '../text/expression.ts';
import type { HlslTypes } from './types.ts';

/** The offset is `moving + fixed`. */
interface RawPlace extends Expression {
  readonly buffer: string;
  readonly moving: Expression | undefined;
  readonly fixed: number;
}

// prettier-ignore
const INTERLOCKED: Readonly<Record<AtomicOperation, string>> = {
  load: 'Or', store: 'Exchange', add: 'Add', sub: 'Add', min: 'Min', max: 'Max', and: 'And', or: 'Or', xor: 'Xor',
  exchange: 'Exchange', compareExchange: 'CompareExchange',
};

const layoutOf = (pointer: Value) => (pointer.type as PointerType).layout;

/** What a storage buffer is a list of, if it is structured. */
export function elementOf(variable: Variable): Type | undefined {
  const layout = layoutOf(variable);
  if (layout.kind !== 'sequence' || layout.type.count !== undefined) return undefined;
  const { type } = layout.element;
  if ((type.kind !== 'scalar' && type.kind !== 'vector') || scalarOf(type) === bool) return undefined;
  return scalarOf(type).bits === 32 && lengthOf(type) !== 3 && layout.stride === 4 * lengthOf(type) ? type : undefined;
}

export function isRaw(pointer: Value): boolean {
  return pointer.type.kind === 'pointer' && pointer.type.space === 'storage' && !elementOf(rootOf(pointer) as Variable);
}

function rawPlace(place: Expression): RawPlace {
  return 'buffer' in place ? (place as RawPlace) : { ...place, buffer: place.text, moving: undefined, fixed: 0 };
}

function offsetOf({ moving, fixed }: RawPlace): Expression {
  return moving && fixed === 0 ? moving : moving ? binary(moving, '+', atom(`${fixed}u`)) : atom(`${fixed}u`);
}

export function rawAccess({ operands: [base, index] }: Operation, [whole, at]: Expression[]): RawPlace {
  const place = rawPlace(whole);
  const { offset } = partLayout(layoutOf(base), index.kind === 'constant' ? index.value : 1);
  if (index.kind === 'constant') return { ...place, fixed: (place.fixed + offset) >>> 0 };
  const step = binary(index.type === u32 ? at : call('uint', [at]), '*', atom(`${offset}u`));
  return { ...place, moving: place.moving ? binary(place.moving, '+', step) : step };
}

const width = (type: Type) => (type.kind === 'vector' ? type.count : '');

export function rawLoad(dialect: HlslTypes, type: Type, source: Expression): Expression {
  const place = rawPlace(source);
  const scalar = scalarOf(type);
  if (scalar.bits !== 32) return call(`${place.buffer}.Load<${dialect.type(type)}>`, [offsetOf(place)]);
  return dialect.reinterpret(call(`${place.buffer}.Load${width(type)}`, [offsetOf(place)]), u32, type);
}

export function rawStore(dialect: HlslTypes, type: Type, [target, value]: Expression[]): Expression {
  const place = rawPlace(target);
  const scalar = scalarOf(type);
  if (scalar.bits !== 32) return call(`${place.buffer}.Store<${dialect.type(type)}>`, [offsetOf(place), value]);
  const words = dialect.reinterpret(value, scalar, withScalar(type, u32));
  return call(`${place.buffer}.Store${width(type)}`, [offsetOf(place), words]);
}

export function arrayLength(dialect: HlslTypes, pointer: Value): Expression {
  const root = rootOf(pointer) as Variable;
  const buffer = dialect.names.of(root);
  const { offset = 0, layout } = runtimeArrayOf(layoutOf(root)) ?? {};
  const padding = layout?.endsUnpadded ? layout.stride - layout.element.size : 0;
  const skipped = offset - padding;
  const bytes = skipped === 0 ? 'bytes' : `(bytes ${skipped > 0 ? '-' : '+'} ${Math.abs(skipped)}u)`;
  const body = elementOf(root)
    ? ['uint count, stride;', `${buffer}.GetDimensions(count, stride);`, 'return count;']
    : ['uint bytes;', `${buffer}.GetDimensions(bytes);`, `return ${bytes} / ${layout?.stride}u;`];
  return call(dialect.define(`${buffer}_length`, 'uint NAME()', body), []);
}

/** On a raw buffer, glslang would compare the words as unsigned. */
function signedExtreme(dialect: HlslTypes, name: 'min' | 'max', place: RawPlace, value: Expression): Expression {
  const { buffer } = place;
  const helper = dialect.define(`${buffer}_atomic_${name}`, 'int NAME(uint offset, int value)', [
    `uint expected, found = ${buffer}.Load(offset);`,
    'do {',
    '  expected = found;',
    `  ${buffer}.InterlockedCompareExchange(offset, expected, uint(${name}(int(expected), value)), found);`,
    '} while (found != expected);',
    'return int(found);',
  ]);
  return call(helper, [offsetOf(place), value]);
}

/** Emits the operation on a place of type `held`, which may be a texel, and gives the old value. */
export function interlocked(
  dialect: HlslTypes,
  name: AtomicOperation,
  held: Type,
  values: readonly Expression[],
  perform: (method: string, args: Expression[]) => Expression,
): Expression {
  if (!isInteger(held)) throw dialect.unsupported('HLSL has no atomics on floats');
  const old = dialect.temporary('old');
  const operands =
    name === 'load' ? [atom(held === u32 ? '0u' : '0')] : name === 'sub' ? [unary('-', values[0])] : values;
  dialect.emit(
    `${dialect.type(held)} ${old.text};`,
    `${perform(`Interlocked${INTERLOCKED[name]}`, [...operands, old]).text};`,
  );
  return name === 'store' ? NOTHING : old;
}

export function atomic(dialect: HlslTypes, operation: OperationOf<'atomic'>, args: Expression[]): Expression {
  const [pointer] = operation.operands;
  const [target, ...values] = args;
  const name = operation.attribute;
  const held = layoutOf(pointer).type as ScalarType;
  const root = rootOf(pointer);
  if (root.kind === 'variable' && !root.writable) return isRaw(pointer) ? rawLoad(dialect, held, target) : target;
  if (!isRaw(pointer))
    return interlocked(dialect, name, held, values, (method, rest) => call(method, [target, ...rest]));
  const place = rawPlace(target);
  if (held === i32 && (name === 'min' || name === 'max')) return signedExtreme(dialect, name, place, values[0]);
  const word = held === i32 ? u32 : held;
  const words = values.map((value) => dialect.reinterpret(value, held, word));
  const old = interlocked(dialect, name, word, words, (method, rest) =>
    call(`${place.buffer}.${method}${held.bits === 64 ? 64 : ''}`, [offsetOf(place), ...rest]),
  );
  return old === NOTHING ? old : dialect.reinterpret(old, word, held);
}
