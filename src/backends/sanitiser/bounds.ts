/** Accesses that are out of bounds. Lowering has made the test; this only says what failed. */
import type { AccessKind } from '../../base/findings.ts';
import type { IndexCheck, PointerCheck, TexelCheck } from '../../ir/checks.ts';
import type { Operation } from '../../ir/nodes.ts';
import type { Memory } from '../../ir/values.ts';
import type { State, Step } from '../interpreter/state.ts';
import type { Details, Report, Tally } from './report.ts';
import { spellId } from './report.ts';

interface Fault {
  readonly index?: Details['index'];
  /** What was accessed, and why it cannot be. */
  readonly what: string;
}

export const VERBS: Record<AccessKind, string> = { read: 'reads', write: 'writes', atomic: 'atomically accesses' };

const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const isOutside = (index: number, length: number) => index < 0 || index >= length;

export function compileBoundsCheck(
  operation: Operation,
  check: IndexCheck | TexelCheck | PointerCheck,
  state: State,
  report: Report,
): Step {
  const [isWell, ...columns] = state.columnsOf(operation.operands);
  const tallies = new Map<string, Tally>();

  function fail(lane: number): void {
    const values = columns.map(({ [lane]: bits }) => Number(typeof bits === 'bigint' ? BigInt.asIntN(64, bits) : bits));
    const variable = check.kind === 'pointer' ? (targetOf(check, values)?.memory.name ?? 'a pointer') : check.variable;
    let tally = tallies.get(variable);
    if (!tally) {
      const { what, ...found } =
        check.kind === 'pointer'
          ? pointerFault(check, values, state)
          : check.kind === 'texel'
            ? texelFault(check, values)
            : indexFault(check, values);
      const message = `invocation ${spellId(report.idOfLane(lane))} ${VERBS[check.access]} ${what}`;
      tally = report.add('out-of-bounds', variable, operation, lane, { ...found, access: check.access, message });
      tallies.set(variable, tally);
    }
    tally.count++;
  }

  return (lanes) => {
    for (const lane of lanes) if (!isWell[lane] && report.counts[lane]) fail(lane);
  };
}

function elementFault(array: string, index: number, length: number): Fault {
  return { index, what: `index ${index} of ${array}, which has ${plural(length, 'element')}` };
}

function indexFault({ variable, path }: IndexCheck, values: readonly number[]): Fault {
  let [name, next] = [variable, 0];
  for (const member of path) {
    const [index, length] = [values[next], values[next + 1]];
    if (member === undefined && isOutside(index, length)) return elementFault(`'${name}'`, index, length);
    name += member === undefined ? `[${index}]` : `.${member}`;
    if (member === undefined) next += 2;
  }
  throw new Error('a bounds check failed with every index in range');
}

function texelFault({ variable, roles }: TexelCheck, values: readonly number[]): Fault {
  const indices = roles.map((role, at) => ({ role, index: values[2 * at], extent: values[2 * at + 1] }));
  // A level that does not exist has no texels or layers, so it is blamed first.
  const beyond = indices.findLast(({ role, index, extent }) => role !== 'coordinate' && isOutside(index, extent));
  if (beyond) {
    const { role, index, extent } = beyond;
    return { index, what: `${role} ${index} of '${variable}', which has ${plural(extent, role)}` };
  }
  const coordinates = indices.filter(({ role }) => role === 'coordinate');
  const [index, size] = [coordinates.map(({ index }) => index), coordinates.map(({ extent }) => extent)];
  return { index, what: `texel (${index.join(', ')}) of '${variable}', whose size is ${size.join(' × ')}` };
}

/** Where addresses have 32 bits, a pointer belongs to the memory that starts nearest to it. */
function targetOf(check: PointerCheck, values: readonly number[]): { memory: Memory; start: number } | undefined {
  const first = check.lengths.length + check.strides.length;
  return check.memories
    .flatMap((memory, at) => (values[first + 2 * at] ? { memory, start: values[first + 2 * at + 1] | 0 } : []))
    .sort((a, b) => Math.abs(a.start) - Math.abs(b.start))[0];
}

function pointerFault(check: PointerCheck, values: readonly number[], state: State): Fault {
  const { lengths, strides, displacement, extent, alignment } = check;
  const target = targetOf(check, values);
  if (!target) return { what: 'through a pointer that is null or points to no memory' };
  const { memory, start } = target;
  const name = `'${memory.name}'`;
  const failed = lengths.findIndex((length, at) => isOutside(values[at], length));
  if (failed >= 0) {
    const isWhole = memory.slot < 0 && failed === 0 && lengths[0] * strides[0] === memory.size;
    return elementFault(isWhole ? name : `an array in ${name}`, values[failed], lengths[failed]);
  }
  const offset = strides.reduce((sum, stride, at) => sum + stride * values[lengths.length + at], start + displacement);
  const { size } = state.memory(memory);
  const element = memory.slot >= 0 && !memory.isRagged ? memory.size : (strides.at(0) ?? extent);
  if (offset < 0 || offset + extent > size) {
    const firstOutside = offset < 0 ? offset : Math.max(offset, size);
    return elementFault(name, Math.floor(firstOutside / element), Math.floor(size / element));
  }
  const index = Math.floor(offset / element);
  if (offset % alignment !== 0)
    return { index, what: `byte ${offset} of ${name}, which is no multiple of ${alignment}` };
  return { index, what: `${name} through a pointer that has been 2 GiB or more away from it` };
}
