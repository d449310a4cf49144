/** `read` and `readRecord`. The heap is a sandbox, so lanes that are not valid are loaded too, and then cleared. */
import type { Block, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { f32 } from '../../ir/types.ts';
import { walkOperations } from '../../ir/walk.ts';
import type { Access } from '../machine.ts';
import { isDense, laneMask, tabulate } from '../machine.ts';
import { firstAddress, readableAddresses, zeroUnlessValid } from './addresses.ts';
import type { Address, Assembler, Input } from './assembler.ts';
import { displaced } from './assembler.ts';
import { PART_BYTES, PART_LANES } from './data.ts';
import type { Frame } from './frame.ts';
import { localTypes, partCountOf } from './frame.ts';
import type { Instruction, ValueType } from './instructions.ts';
import { F32, I16X8, I32, I32X4, LOAD_LANE, TYPE, V128 } from './instructions.ts';
import { shuffleWords, transpose } from './lanes.ts';
import type { Local } from './locals.ts';
import { and } from './masks.ts';

const SCALAR_LOAD: Record<number, Instruction> = { 1: I32.load8U, 2: I32.load16U, 4: I32.load };

/** The scalars that are broadcast, traced back to the instructions that loaded them. A scalar `fma` needs that too. */
export function broadcastSources(body: Block): Set<Value> {
  const sources = new Set<Value>();
  walkOperations(body, ({ op, type, operands }) => {
    if (op !== 'splat' && (op !== 'fma' || type !== f32)) return;
    for (let source of operands) {
      while (isOp(source, 'bitcast') || isOp(source, 'extract')) [source] = source.operands;
      sources.add(source);
    }
  });
  return sources;
}

/** Gives the parts of each field in turn. */
export function read(frame: Frame, access: Access, isBroadcast: boolean): readonly Input[] {
  const { type, fields, fieldBytes } = access;
  const types = tabulate(fields, () => localTypes(type)).flat();
  if (type.kind === 'vector') return zeroUnlessValid(frame, access, types, () => readLanes(frame, access));
  if (isBroadcast && fieldBytes === 4) {
    const vectorTypes = types.map((): ValueType => TYPE.v128);
    const broadcasts = zeroUnlessValid(frame, access, vectorTypes, () => readFields(frame, access, V128.load32Splat));
    return broadcasts.map((lanes) => frame.fromBroadcast(lanes as Local, type));
  }
  const load = type === f32 ? F32.load : SCALAR_LOAD[fieldBytes];
  return zeroUnlessValid(frame, access, types, () => readFields(frame, access, load));
}

function readFields(frame: Frame, access: Access, load: Instruction): Local[] {
  const address = firstAddress(frame, access);
  return tabulate(access.fields, (field) => frame.code.load(load, displaced(address, field * access.fieldBytes)));
}

function readLanes(frame: Frame, access: Access): Input[] {
  const addresses = readableAddresses(frame, access);
  const mask = laneMask(access);
  const masks = mask && frame.parts(mask);
  const parts = partCountOf(access.type);
  const results = new Array<Input>(access.fields * parts);
  for (let part = 0; part < parts; part++) {
    const loaded = readPart(frame, access, addresses(part));
    for (let field = 0; field < access.fields; field++) {
      results[field * parts + part] = masks ? and(frame, loaded[field], masks[part]) : loaded[field];
    }
  }
  return results;
}

/** Four lanes of each field. */
function readPart(frame: Frame, access: Access, addresses: readonly Address[]): Local[] {
  const { code } = frame;
  const { fields, fieldBytes } = access;
  if (fields === 1) {
    return [isDense(access) ? loadWidened(code, addresses[0], fieldBytes) : gather(frame, addresses, fieldBytes)];
  }
  if (fields > 2) {
    const records = addresses.map((address) => code.load(V128.load, address));
    return transpose(code, records);
  }
  const [low, high] = [0, 2].map((lane) =>
    isDense(access)
      ? code.load(V128.load, addresses[lane])
      : code.load(LOAD_LANE[8], addresses[lane + 1], [code.load(V128.load64Zero, addresses[lane])], 1),
  );
  return [shuffleWords(code, low, high, [0, 2, 4, 6]), shuffleWords(code, low, high, [1, 3, 5, 7])];
}

function loadWidened(code: Assembler, address: Address, laneBytes: number): Local {
  if (laneBytes * PART_LANES === PART_BYTES) return code.load(V128.load, address);
  if (laneBytes === 2) return code.load(V128.load16x4U, address);
  return code.apply(I32X4.extendLowU, code.apply(I16X8.extendLowU, code.load(V128.load32Zero, address)));
}

function gather(frame: Frame, addresses: readonly Address[], laneBytes: number): Local {
  const { code } = frame;
  const isWhole = laneBytes === 4;
  let lanes = isWhole ? code.load(V128.load32Zero, addresses[0]) : frame.filled(0);
  for (let lane = isWhole ? 1 : 0; lane < PART_LANES; lane++) {
    lanes = code.load(LOAD_LANE[laneBytes], addresses[lane], [lanes], (lane * 4) / laneBytes);
  }
  return lanes;
}
