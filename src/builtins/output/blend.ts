/** The blend equation, in floats. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { Scalars } from '../expansion.ts';
import { float, subtractFrom } from '../expansion.ts';
import { ALPHA } from '../texels/fields.ts';
import type { Blend, BlendFactor, BlendComponent } from './state.ts';

/** Four channels of each colour, by the name that factors have for it. */
export type BlendInputs = Readonly<Record<'src' | 'src1' | 'dst' | 'constant', Scalars>>;

const COMPLEMENT = 'one-minus-';

export function componentOf(blend: Blend, channel: number): BlendComponent {
  return channel === ALPHA ? blend.alpha : blend.color;
}

export function blendChannel(builder: Builder, blend: Blend, inputs: BlendInputs, channel: number): Value {
  const { operation, srcFactor, dstFactor } = componentOf(blend, channel);
  if (operation === 'min' || operation === 'max')
    return builder.apply(operation, inputs.src[channel], inputs.dst[channel]);
  // A term whose factor is `zero` is left out, so that an infinity in it does not make a NaN.
  const term = (color: Scalars, factor: BlendFactor) =>
    factor === 'zero' ? undefined : builder.mul(color[channel], blendFactor(builder, factor, inputs, channel));
  const terms = [term(inputs.src, srcFactor), term(inputs.dst, dstFactor)];
  const [first, second] = operation === 'reverse-subtract' ? terms.reverse() : terms;
  if (!second) return first ?? float(0);
  return operation === 'add' ? (first ? builder.add(first, second) : second) : builder.sub(first ?? float(0), second);
}

export function blendFactor(builder: Builder, factor: BlendFactor, inputs: BlendInputs, channel: number): Value {
  if (factor === 'zero' || factor === 'one') return float(Number(factor === 'one'));
  if (factor === 'src-alpha-saturated') {
    if (channel === ALPHA) return float(1);
    return builder.apply('min', inputs.src[ALPHA], subtractFrom(builder, 1, inputs.dst[ALPHA]));
  }
  const [color, ofAlpha] = factor.replace(COMPLEMENT, '').split('-') as [keyof BlendInputs, string?];
  const value = inputs[color][ofAlpha ? ALPHA : channel];
  return factor.startsWith(COMPLEMENT) ? subtractFrom(builder, 1, value) : value;
}

export function dependsOnDestination(factor: BlendFactor): boolean {
  return factor.includes('dst') || factor === 'src-alpha-saturated';
}

/** Whether the result is the same whatever the attachment holds. */
export function ignoresDestination({ operation, srcFactor, dstFactor }: BlendComponent): boolean {
  return operation !== 'min' && operation !== 'max' && dstFactor === 'zero' && !dependsOnDestination(srcFactor);
}
