/** The rules for a render pass's attachments, and what the rasteriser is told of them. */
import type { TexelFormat } from '../../ir/textures.ts';
import type { Attachment, Attachments } from '../../raster/index.ts';
import type { Surface } from '../../runtime/index.ts';
import type { Device } from '../device.ts';
import { refuse } from '../errors.ts';
import type { Invalid } from '../objects.ts';
import { usable } from '../objects.ts';
import type { Texture } from '../textures/texture.ts';
import type { TextureView } from '../textures/view.ts';
import type { UsageScope } from '../usage-scope.ts';
import type { AspectDescriptor, ColorDescriptor, DepthStencilDescriptor } from './attachment-descriptors.ts';
import type { Color } from './color.ts';
import type { TargetLayout } from './target-layout.ts';
import { checkTargetLayout, renderableTexels } from './target-layout.ts';

export interface CheckedAttachments {
  readonly attachments: Attachments;
  readonly targets: TargetLayout;
}

interface CheckedColor {
  readonly view: TextureView;
  readonly resolveTarget: TextureView | undefined;
  readonly attachment: Attachment;
}

/** Adds the attachments to the scope. */
export function checkAttachments(
  device: Device,
  givenColors: readonly (ColorDescriptor | undefined)[],
  depthStencil: DepthStencilDescriptor | undefined,
  scope: UsageScope,
): CheckedAttachments {
  const colors = givenColors.map((color) => color && checkColor(device, color));
  const depthView = depthStencil && renderableView(device, depthStencil.view);
  const drawn = [...colors.map((color) => color?.view), depthView].filter((view) => view !== undefined);
  const targets = checkTargetLayout(device.limits, {
    colors: colors.map((color) => color?.view.format),
    depthStencil: depthView?.format,
    sampleCount: drawn.at(0)?.sampleCount ?? 1,
    depthReadOnly: depthStencil?.depth.readOnly ?? false,
    stencilReadOnly: depthStencil?.stencil.readOnly ?? false,
  });
  for (const view of drawn) {
    checkSameSize(drawn[0], view);
    if (view.sampleCount !== drawn[0].sampleCount) refuse(`${view.name} and ${drawn[0].name} differ in sampleCount`);
  }
  useColors(colors, scope);
  const [width, height] = drawn[0].size;
  const aspect = (name: 'depth' | 'stencil') => depthView && useAspect(depthView, name, depthStencil[name], scope);
  const attachments = {
    width,
    height,
    colors: colors.map((color) => color?.attachment),
    depth: aspect('depth'),
    stencil: aspect('stencil'),
  };
  return { attachments, targets };
}

function renderableView(device: Device, given: TextureView | Invalid): TextureView {
  const view = usable(given, device);
  view.checkUsage('RENDER_ATTACHMENT');
  if (view.range.levelCount !== 1 || view.range.layerCount !== 1)
    refuse(`${view.name} is an attachment, so it must have one mip level and one layer`);
  if (view.format.aspects.length !== view.texture.format.aspects.length)
    refuse(`${view.name} is an attachment, so it must have all the aspects of its texture`);
  return view;
}

function checkSameSize(a: TextureView, b: TextureView): void {
  const [first, second] = [a, b].map(({ size: [width, height] }) => `${width}×${height}`);
  if (first !== second) refuse(`${a.name} is ${first}, but ${b.name} is ${second}`);
}

function checkColor(device: Device, descriptor: ColorDescriptor): CheckedColor {
  const view = renderableView(device, descriptor.view);
  const texels = renderableTexels(view.format);
  const resolveTarget = descriptor.resolveTarget && renderableView(device, descriptor.resolveTarget);
  if (resolveTarget) checkResolve(view, resolveTarget);
  const attachment = {
    surface: sliceOf(view, descriptor.depthSlice),
    clearValue: descriptor.loadOp === 'clear' ? checkClearColor(texels, descriptor.clearValue) : undefined,
    discards: descriptor.storeOp === 'discard',
    resolveTarget: resolveTarget?.planes[0].surface(),
  };
  return { view, resolveTarget, attachment };
}

function sliceOf(view: TextureView, depthSlice: number | undefined): Surface {
  if ((view.dimension === '3d') !== (depthSlice !== undefined))
    refuse(`depthSlice must be given just if the view is '3d', and ${view.name} is '${view.dimension}'`);
  if (depthSlice !== undefined && depthSlice >= view.size[2])
    refuse(`${view.name} has ${view.size[2]} slices, and none at ${depthSlice}`);
  return view.planes[0].surface(depthSlice);
}

function checkResolve(view: TextureView, target: TextureView): void {
  if (view.sampleCount === 1) refuse(`${view.name} has a resolveTarget, but only one sample`);
  if (target.sampleCount !== 1 || target.dimension === '3d')
    refuse(`${target.name} is a resolveTarget, so it must have one sample and cannot be '3d'`);
  checkSameSize(view, target);
  if (view.format !== target.format) refuse(`${view.format.name} cannot be resolved to ${target.format.name}`);
  if (!view.format.resolve) refuse(`the format '${view.format.name}' cannot be resolved`);
}

/** A component must fit in a shader's scalar, though not in the format. */
function checkClearColor({ encoding, name }: TexelFormat, color: Color): Color {
  for (const part of color) {
    const whole = Math.trunc(part);
    const word = encoding === 'uint' ? whole >>> 0 : whole | 0;
    const fits = encoding === 'uint' || encoding === 'sint' ? word === whole : Number.isFinite(Math.fround(part));
    if (!fits) refuse(`the format '${name}' cannot be cleared to ${part}`);
  }
  return color;
}

/** The slices of one `3d` view may be several attachments. */
function useColors(colors: readonly (CheckedColor | undefined)[], scope: UsageScope): void {
  const written: { texture: Texture; address: number }[] = [];
  const use = (view: TextureView, { address }: Surface) => {
    if (written.some((other) => other.texture === view.texture && other.address === address))
      refuse(`two attachments are the same part of ${view.texture.name}`);
    written.push({ texture: view.texture, address });
    scope.addView(view, 'an attachment');
  };
  for (const color of colors) {
    if (color) use(color.view, color.attachment.surface);
    if (color?.resolveTarget) use(color.resolveTarget, color.resolveTarget.planes[0].surface());
  }
}

function useAspect(
  view: TextureView,
  aspect: 'depth' | 'stencil',
  { clearValue, loadOp, storeOp, readOnly }: AspectDescriptor,
  scope: UsageScope,
): Attachment | undefined {
  const plane = view.plane(aspect);
  const operations = `${aspect}LoadOp and ${aspect}StoreOp`;
  if (plane && !readOnly) {
    if (!loadOp || !storeOp) refuse(`${view.name} needs ${operations}, or ${aspect}ReadOnly`);
  } else if (loadOp ?? storeOp) {
    refuse(`${operations} must be left out, because ${plane ? `${aspect} is read-only` : `there is no ${aspect}`}`);
  }
  if (!plane) return undefined;
  scope.addView(view, readOnly ? 'reading' : 'an attachment', aspect);
  const attachment = { surface: plane.surface(), clearValue: undefined, discards: storeOp === 'discard' };
  if (loadOp !== 'clear') return attachment;
  if (clearValue === undefined || (aspect === 'depth' && (clearValue < 0 || clearValue > 1)))
    refuse('clearing needs a depthClearValue between 0 and 1');
  return { ...attachment, clearValue: [clearValue] };
}
