/** The sanitiser's checks of accesses at addresses. Like the accesses, each finds its memories as late as it must. */
import type { AccessKind } from '../../../base/findings.ts';
import { both } from '../../../builtins/expansion.ts';
import type { Builder } from '../../../ir/builder.ts';
import type { AddressCheck, Check } from '../../../ir/checks.ts';
import { remarkOn } from '../../../ir/checks.ts';
import type { Layout } from '../../../ir/layout.ts';
import { partLayout } from '../../../ir/layout.ts';
import type { Operation, Value } from '../../../ir/nodes.ts';
import { isOp } from '../../../ir/nodes.ts';
import type { AddressedAccess } from '../../../ir/ops/addresses.ts';
import { i32, partCount, scalarOf, u32 } from '../../../ir/types.ts';
import { FALSE, TRUE } from '../../../ir/values.ts';
import type { Lowered } from '../places.ts';
import { originAt } from './access.ts';
import type { Origin, Path } from './paths.ts';
import { locate, memoryAtRoot, narrowed, pathOf } from './paths.ts';

interface Source {
  readonly builder: Builder;
  lower(value: Value): Lowered;
}

type Reach = Pick<AddressCheck, 'extent' | 'alignment'>;

/** Does nothing for an instruction that makes no access at an address. */
export function checkAddresses(source: Source, operation: Operation, within: string): void {
  const { builder } = source;
  const { op, operands, type, attribute } = operation;
  const scalar = (value: Value) => (source.lower(value) as readonly Value[])[0];
  const check = (address: Value, access: AccessKind, reach: Reach, lowered = scalar(address)) => {
    const elements = elementsOf(address);
    const lengths = elements.map(({ length }) => length);
    const indices = elements.map(({ index }) => builder.convert(narrowed(builder, scalar(index)), i32));
    checkAt(builder, lowered, { kind: 'address', access, ...reach, lengths, within }, indices);
  };
  if (op === 'loadAt' || op === 'storeAt')
    check(operands[0], op === 'loadAt' ? 'read' : 'write', reachOf(attribute as AddressedAccess));
  if (op === 'atomicAt') {
    const bytes = scalarOf(operands.at(1)?.type ?? type).bits / 8;
    check(operands[0], 'atomic', { extent: bytes, alignment: bytes });
  }
  if (op !== 'copyAt') return;
  const size = scalar(operands[2]);
  (['write', 'read'] as const).forEach((access, side) => {
    const address = operands[side];
    if (size.kind === 'constant') return size.value > 0 && check(address, access, { extent: size.value, alignment: 1 });
    return builder.if(builder.compare('ne', size, 0), [], () => {
      const last = builder.emit('advance', address.type, [scalar(address), builder.sub(size, 1)], 1);
      for (const end of [scalar(address), last]) check(address, access, { extent: 1, alignment: 1 }, end);
    });
  });
}

/** The arrays that an address was just taken from. A pointer that is stepped on may leave them, as C allows. */
function elementsOf(address: Value): { index: Value; length: number }[] {
  const elements = [];
  for (let step = address; isOp(step, 'advance'); [step] = step.operands) {
    const [said, index] = [remarkOn(step), step.operands[1]];
    if (said?.kind === 'element') elements.unshift({ index, length: said.length });
    else if (step.attribute !== 1 || index.kind !== 'constant' || index.value < 0) break;
  }
  return elements;
}

/** To the end of the last scalar, since padding is not accessed. */
function reachOf({ layout, alignment }: AddressedAccess): Reach {
  let [last, start]: [Layout, number] = [layout, 0];
  while (last.kind !== 'scalar') {
    if (partCount(last.type) === 0) return { extent: Math.max(start, 1), alignment: 1 };
    const part = partLayout(last, partCount(last.type) - 1);
    [last, start] = [part.layout, start + part.offset];
  }
  return { extent: start + last.size, alignment: start % last.size === 0 ? Math.min(alignment, last.size) : 1 };
}

function checkAt(builder: Builder, address: Value, check: Check & AddressCheck, indices: readonly Value[]): void {
  const path = pathOf(address);
  const memory = memoryAtRoot(path);
  if (memory) resolveCheck(builder, check, indices, [originAt({ memory, displacement: 0 })], path);
  else builder.perform('check', [address, ...indices], check);
}

export function resolveCheck(
  builder: Builder,
  check: AddressCheck,
  indices: readonly Value[],
  origins: readonly Origin[],
  path: Path,
): void {
  const { extent, alignment, lengths } = check;
  const lastPiece = { displacement: extent - alignment, extent };
  const isInside = origins
    .map((origin) => locate(builder, origin, path, lastPiece, alignment).valid)
    .reduce((any, valid) => (any === FALSE ? valid : builder.or(any, valid)), FALSE);
  const isWell = indices
    .map((index, at) => builder.compare('lt', builder.bitcast(index, u32), lengths[at]))
    .reduce((all, test) => both(builder, all, test), isInside);
  if (isWell === TRUE) return;
  const { steps, displacement } = path;
  const counts = steps.map(({ index }) => narrowed(builder, index));
  builder.perform(
    'check',
    [isWell, ...indices, ...counts, ...origins.flatMap(({ valid, offset }) => [valid, offset])],
    {
      ...check,
      kind: 'pointer',
      memories: origins.map(({ memory }) => memory),
      strides: steps.map(({ stride }) => stride),
      displacement,
    },
  );
}
