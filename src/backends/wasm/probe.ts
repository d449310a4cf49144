import { f32 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import { Assembler } from './assembler.ts';
import { encodeModule } from './binary.ts';
import { F32, F32X4, TYPE } from './instructions.ts';

/** The square of 1 + 2^-12 has a last term, 2^-24, that only a fused multiply-add keeps. */
function encodeProbe(): Uint8Array<ArrayBuffer> {
  const code = new Assembler([]);
  const splat = (value: number) => code.apply(F32X4.splat, constant(f32, value));
  const factor = splat(1 + 2 ** -12);
  const rest = code.apply(F32X4.relaxedMadd, factor, factor, splat(-(1 + 2 ** -11)));
  code.push(code.apply(F32.eq, code.lane(F32X4.extractLane, rest, 0), constant(f32, 2 ** -24)));
  const probe = { parameters: [], results: [TYPE.i32], body: code.finish({ base: 0, offset: 0 }) };
  return encodeModule([probe], { exportName: 'probe', importsHeap: false });
}

/** Valid only where the engine has relaxed SIMD. Its export `probe()` gives 1 if the multiply-add is fused. */
export const RELAXED_SIMD_PROBE = encodeProbe();
