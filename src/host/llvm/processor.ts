/** The CPU that native code is compiled for. */
import { HeddleError } from '../../base/diagnostics.ts';

export interface Processor {
  /** LLVM's name for the model. */
  readonly name: string;
  /** In LLVM's form: `+avx2,-avx512f,...`. */
  readonly features: string;
  /** The 32-bit lanes of a vector register. */
  readonly lanes: number;
  readonly registers: number;
  readonly fusedMultiplyAdd: boolean;
  /** Whether it has registers for masks, and with them fast masked stores and scatters. */
  readonly maskRegisters: boolean;
  readonly maskedLoads: boolean;
  /** Whether its gathers beat a load for each lane. */
  readonly fastGathers: boolean;
}

const AVX512 = ['avx512f', 'avx512vl', 'avx512bw', 'avx512dq'];

/**
 * `changes` is a list, separated by commas, of a model to tune for, `-feature` to do without one, and `lanes=N` to
 * make the code of a wider or narrower machine. None can give code that this machine cannot run.
 */
export function describeProcessor(architecture: string, model: string, hostFeatures: string, changes = ''): Processor {
  const features = hostFeatures.split(',').filter(Boolean);
  let name = model;
  let lanes: number | undefined;
  for (const change of changes.split(',').filter(Boolean)) {
    if (/^lanes=(4|8|16)$/u.test(change)) lanes = Number(change.slice('lanes='.length));
    else if (/^-[\w.-]+$/u.test(change)) features.push(change);
    else if (/^\w[\w.-]*$/u.test(change)) name = change;
    else
      throw new HeddleError(
        'invalid-argument',
        `HEDDLE_LLVM_CPU has '${change}', which is no model, -feature or lanes=4|8|16`,
      );
  }
  const has = (feature: string) => features.includes(`+${feature}`) && !features.includes(`-${feature}`);
  const isArm = architecture === 'arm64';
  const avx2 = has('avx') && has('avx2');
  const fusedMultiplyAdd = isArm || (has('avx') && has('fma'));
  const avx512 = avx2 && fusedMultiplyAdd && AVX512.every(has);
  lanes ??= avx512 ? 16 : avx2 ? 8 : 4;
  return {
    name,
    features: features.join(),
    lanes,
    registers: isArm || lanes === 16 ? 32 : 16,
    fusedMultiplyAdd,
    maskRegisters: lanes === 16,
    maskedLoads: lanes > 4,
    fastGathers: lanes === 16 || (lanes === 8 && !name.startsWith('znver')),
  };
}
