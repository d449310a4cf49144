/** The colour targets of a pipeline, and what they ask of its fragment stage. */
import type { EntryPoint } from '../../ir/module.ts';
import { lengthOf } from '../../ir/ops/definition.ts';
import { scalarOf } from '../../ir/types.ts';
import type { Blend, BlendComponent, ColorTarget } from '../../raster/index.ts';
import type { Capabilities } from '../device.ts';
import { refuse } from '../errors.ts';
import { ColorWrite } from '../flags.ts';
import type { Format } from '../textures/formats.ts';
import { nullable, optional, required, toDictionary, toEnum, toSequence, toSize32 } from '../webidl.ts';
import type { Row } from './stage-io.ts';
import { describeRow, familyOf, rowsOf } from './stage-io.ts';
import { renderableTexels, toFormat } from './target-layout.ts';

export interface TargetDescriptor {
  readonly format: Format;
  readonly blend: Blend | undefined;
  readonly writeMask: number;
}

const OPERATIONS = ['add', 'subtract', 'reverse-subtract', 'min', 'max'] as const;

// prettier-ignore
const FACTORS = [
  'zero', 'one', 'src', 'one-minus-src', 'src-alpha', 'one-minus-src-alpha', 'src-alpha-saturated',
  'dst', 'one-minus-dst', 'dst-alpha', 'one-minus-dst-alpha', 'constant', 'one-minus-constant',
  'src1', 'one-minus-src1', 'src1-alpha', 'one-minus-src1-alpha',
] as const;

export function toTargets(features: ReadonlySet<string>, value: unknown): (TargetDescriptor | undefined)[] {
  const toTarget = (target: unknown, name: string): TargetDescriptor => {
    const { blend, format, writeMask = ColorWrite.ALL } = toDictionary(target, name);
    return {
      blend: optional(blend, 'blend', toBlend),
      format: toFormat(features, format, 'format'),
      writeMask: toSize32(writeMask, 'writeMask'),
    };
  };
  return toSequence(value, 'targets', (target) => nullable(target, 'a target', toTarget));
}

function toBlend(value: unknown, name: string): Blend {
  const { alpha, color } = toDictionary(value, name);
  return { alpha: toBlendComponent(alpha, 'blend.alpha'), color: toBlendComponent(color, 'blend.color') };
}

function toBlendComponent(value: unknown, name: string): BlendComponent {
  const { dstFactor = 'zero', operation = 'add', srcFactor = 'one' } = toDictionary(required(value, name), name);
  return {
    dstFactor: toEnum(dstFactor, 'dstFactor', FACTORS),
    operation: toEnum(operation, 'operation', OPERATIONS),
    srcFactor: toEnum(srcFactor, 'srcFactor', FACTORS),
  };
}

export function checkTargets(
  { features, limits }: Capabilities,
  targets: readonly (TargetDescriptor | undefined)[],
  { outputs }: EntryPoint,
): (ColorTarget | undefined)[] {
  const rows = rowsOf(outputs, limits, 'maxColorAttachments');
  if (targets.some((target) => target?.blend && readsSecondSource(target.blend))) {
    if (!features.has('dual-source-blending')) refuse("the 'src1' factors need the feature 'dual-source-blending'");
    if (targets.length !== 1) refuse(`dual-source blending needs one target, not ${targets.length}`);
    if (!rows.some(({ variable }) => variable.blendSource === 1))
      refuse("the 'src1' factors need a fragment output with @blend_src(1)");
  }
  return targets.map((target, location) => {
    const written = rows.filter((row) => row.location === location && !row.variable.blendSource);
    return target && checkTarget(target, location, written);
  });
}

/** SPIR-V may fill one location from several `outputs`. */
function checkTarget(target: TargetDescriptor, location: number, outputs: readonly Row[]): ColorTarget {
  const { format, blend, writeMask } = target;
  const texels = renderableTexels(format);
  if (writeMask > ColorWrite.ALL) refuse(`the writeMask, ${writeMask}, is not made of GPUColorWrite flags`);
  if (blend) checkBlend(blend, format);
  if (outputs.length === 0 && writeMask !== 0)
    refuse(`the fragment stage gives nothing at @location(${location}), so that target's writeMask must be 0`);
  const components = outputs.reduce((sum, { type }) => sum + lengthOf(type), 0);
  for (const output of outputs) {
    if (scalarOf(output.type).family !== familyOf(texels) || components < texels.bits.length)
      refuse(`${describeRow(output)}, does not suit the format '${format.name}'`);
    if (blend && components < 4 && hasFactor(blend.color, /src1?-alpha/))
      refuse(`blending reads the alpha of ${describeRow(output)}, which has none`);
  }
  return { format: texels, blend, writeMask };
}

function checkBlend({ color, alpha }: Blend, format: Format): void {
  if (!format.blendable) refuse(`the format '${format.name}' cannot be blended`);
  for (const { operation, srcFactor, dstFactor } of [color, alpha]) {
    if ((operation === 'min' || operation === 'max') && (srcFactor !== 'one' || dstFactor !== 'one'))
      refuse(`both factors of the blend operation '${operation}' must be 'one'`);
  }
}

function readsSecondSource({ color, alpha }: Blend): boolean {
  return hasFactor(color, /src1/) || hasFactor(alpha, /src1/);
}

function hasFactor({ srcFactor, dstFactor }: BlendComponent, pattern: RegExp): boolean {
  return pattern.test(srcFactor) || pattern.test(dstFactor);
}
