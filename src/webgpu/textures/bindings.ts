/** Which views suit which entries of a bind group layout. */
import { refuse } from '../errors.ts';
import type { TextureLayout } from '../layout-entries.ts';
import type { TextureView } from './view.ts';

const EXTERNAL_FORMATS: readonly GPUTextureFormat[] = ['rgba8unorm', 'bgra8unorm', 'rgba16float'];

export function checkViewBinding(binding: number, layout: TextureLayout, view: TextureView): void {
  const { format, dimension, sampleCount, range } = view;
  const fail = (wanted: string, found: string): never =>
    refuse(`binding ${binding} takes ${wanted}, but ${view.name} ${found}`);
  view.checkUsage(layout.kind === 'storageTexture' ? 'STORAGE_BINDING' : 'TEXTURE_BINDING');
  const viewDimension = layout.kind === 'externalTexture' ? '2d' : layout.viewDimension;
  if (dimension !== viewDimension) fail(`a '${viewDimension}' view`, `is '${dimension}'`);
  const multisampled = layout.kind === 'texture' && layout.multisampled;
  if (multisampled !== sampleCount > 1) fail(multisampled ? 'several samples' : 'one sample', `has ${sampleCount}`);
  if (layout.kind === 'texture') {
    if (format.aspects.length > 1) fail('one aspect', 'has both depth and stencil');
    if (!format.sampleTypes.includes(layout.sampleType))
      fail(
        `the sampleType '${layout.sampleType}'`,
        `is ${format.name}, which is '${format.sampleTypes.join("' or '")}'`,
      );
    return;
  }
  const formats = layout.kind === 'storageTexture' ? [layout.format] : EXTERNAL_FORMATS;
  if (!formats.includes(format.name)) fail(formats.join(' or '), `is ${format.name}`);
  if (range.levelCount !== 1) fail('one mip level', `has ${range.levelCount}`);
}
