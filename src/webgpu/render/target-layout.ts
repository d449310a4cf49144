import { roundUp } from '../../ir/layout.ts';
import type { TexelFormat } from '../../ir/textures.ts';
import { refuse } from '../errors.ts';
import type { Limits } from '../limits.ts';
import { checkLimit } from '../limits.ts';
import type { Format } from '../textures/formats.ts';
import { formatOf, toTextureFormat } from '../textures/formats.ts';

/** The formats that are drawn to, on which a pass, its bundles and their pipelines must agree. */
export interface TargetLayout {
  /** Equal just if the formats and the sample count are. Messages show it too. */
  readonly text: string;
  /** For a pipeline, whether it leaves that aspect alone. For a pass or a bundle, whether its pipelines must. */
  readonly depthReadOnly: boolean;
  readonly stencilReadOnly: boolean;
}

export interface Targets extends Omit<TargetLayout, 'text'> {
  readonly colors: readonly (Format | undefined)[];
  readonly depthStencil: Format | undefined;
  readonly sampleCount: number;
}

export function toFormat(features: ReadonlySet<string>, value: unknown, name: string): Format {
  return formatOf(features, toTextureFormat(features, value, name));
}

export function checkTargetLayout(limits: Limits, targets: Targets): TargetLayout {
  const { colors, depthStencil, sampleCount, depthReadOnly, stencilReadOnly } = targets;
  checkColorFormats(limits, colors);
  if (depthStencil?.color) refuse(`'${depthStencil.name}' is not a depth or stencil format`);
  if (sampleCount !== 1 && sampleCount !== 4) refuse(`the sample count must be 1 or 4, not ${sampleCount}`);
  const names = colors.slice(0, colors.findLastIndex(Boolean) + 1).map((format) => format?.name ?? 'null');
  if (names.length === 0 && !depthStencil) refuse('there is no colour target, and no depth or stencil');
  const text = `colours [${names.join(', ')}], depth and stencil ${depthStencil?.name ?? 'none'}, samples ${sampleCount}`;
  return { text, depthReadOnly, stencilReadOnly };
}

function checkColorFormats(limits: Limits, formats: Targets['colors']): void {
  checkLimit(limits, 'maxColorAttachments', 'the number of colour targets', formats.length);
  let bytes = 0;
  for (const format of formats) {
    if (!format) continue;
    renderableTexels(format);
    bytes = roundUp(bytes, format.targetAlignment) + format.targetBytes;
  }
  checkLimit(limits, 'maxColorAttachmentBytesPerSample', 'the size of a sample in all colour targets', bytes);
}

export function renderableTexels({ name, color, renderable }: Format): TexelFormat {
  return color && renderable ? color : refuse(`'${name}' is not a colour format that can be rendered to`);
}

interface Drawing {
  readonly name: string;
  readonly targets: TargetLayout;
}

/** Checks that a pipeline or a bundle can be used in a pass or a bundle. */
export function checkFits(inner: Drawing, outer: Drawing): void {
  const [given, wanted] = [inner.targets, outer.targets];
  if (given.text !== wanted.text) refuse(`${inner.name} is for ${given.text}; but ${outer.name} has ${wanted.text}`);
  if (wanted.depthReadOnly && !given.depthReadOnly) refuse(`${inner.name} may write depth, which is read-only here`);
  if (wanted.stencilReadOnly && !given.stencilReadOnly)
    refuse(`${inner.name} may write stencil, which is read-only here`);
}
