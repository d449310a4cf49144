/** Render passes and bundles. */
import { times } from '../../../test/random/generator/random.js';
import { setPipeline } from './bindings.js';
import { createRenderPipeline, randomFrame } from './render-pipelines.js';
import { bufferFor, createTexture, querySetFor, randomSide, timing } from './resources.js';

/** Enough for the vertices, the instances or the indices of any draw that is not spoiled. */
const DRAWN_BYTES = 1024;

function draw(script, encoder, frame) {
  const { random } = script;
  const pipeline = script.reuse(
    'renderPipeline',
    (each) => each.frame === frame,
    () => createRenderPipeline(script, frame),
  );
  const range = () => [random.pick([0, 4]), DRAWN_BYTES];
  const buffer = (use) => bufferFor(script, use, DRAWN_BYTES + 4);
  setPipeline(script, encoder, pipeline);
  for (const slot of [0, 1]) script.call(encoder, 'setVertexBuffer', slot, buffer('VERTEX'), ...range());
  const isIndexed = random.chance(0.5);
  if (isIndexed) script.call(encoder, 'setIndexBuffer', buffer('INDEX'), pipeline.indexFormat, ...range());
  const method = isIndexed ? 'drawIndexed' : 'draw';
  times(random.between(1, 3), () => {
    if (random.chance(0.25))
      return script.call(encoder, `${method}Indirect`, buffer('INDIRECT'), 4 * random.between(0, 99));
    const counts = [random.between(0, 24), random.between(0, 3), random.between(0, 6)];
    script.call(encoder, method, ...counts, ...(isIndexed ? [random.between(-3, 9)] : []), random.between(0, 3));
  });
}

function createBundle(script, frame) {
  const encoder = script.make('bundleEncoder', {}, script.device, 'createRenderBundleEncoder', {
    colorFormats: frame.colors.map(({ name }) => name),
    sampleCount: frame.samples,
    ...(frame.depthStencil && { depthStencilFormat: frame.depthStencil.name }),
  });
  times(script.random.between(0, 2), () => draw(script, encoder, frame));
  return script.make('bundle', { frame }, encoder, 'finish');
}

/** Members for an attachment. Its view may be of one level, and of one layer or slice, among several. */
function target(script, format, [width, height], samples, mayBeVolume) {
  const { random } = script;
  const [level, layer] = samples > 1 ? [0, 0] : [random.between(0, 1), random.between(0, 1)];
  const dimension = mayBeVolume && samples === 1 && random.chance(0.15) ? '3d' : '2d';
  const size = [width << level, height << level, (layer + 1) << level];
  const texture = createTexture(script, {
    format,
    size,
    dimension,
    levels: level + 1,
    samples,
    use: 'RENDER_ATTACHMENT',
  });
  const layers = dimension === '2d' && { baseArrayLayer: layer, arrayLayerCount: 1 };
  const view = script.make('view', {}, texture, 'createView', {
    dimension,
    baseMipLevel: level,
    mipLevelCount: 1,
    ...layers,
  });
  return { view, ...(dimension === '3d' && { depthSlice: layer }) };
}

function attachments(script, { colors, depthStencil, samples }, size) {
  const { random } = script;
  const load = () => random.pick(['load', 'clear']);
  const store = () => random.pick(['store', 'store', 'discard']);
  const colorAttachments = colors.map((format) => ({
    ...target(script, format, size, samples, true),
    ...(samples > 1 && format.can('resolve') && { resolveTarget: target(script, format, size, 1).view }),
    loadOp: load(),
    storeOp: store(),
    clearValue: times(4, () => random.between(0, 2)),
  }));
  if (!depthStencil) return { colorAttachments };
  const depthStencilAttachment = {
    ...target(script, depthStencil, size, samples),
    ...(depthStencil.can('depth') && {
      depthLoadOp: load(),
      depthStoreOp: store(),
      depthClearValue: random.fraction(),
    }),
    ...(depthStencil.can('stencil') && { stencilLoadOp: load(), stencilStoreOp: store(), stencilClearValue: 3 }),
  };
  return { colorAttachments, depthStencilAttachment };
}

function changeState(script, pass, [width, height]) {
  const { random } = script;
  const [x, y] = [random.between(0, width), random.between(0, height)];
  const corner = () => random.pick([0, -2.5, 7, -8000]);
  const side = () => random.pick([0, 0.3, width, 200, 8192]);
  random.choose(
    [2, () => script.call(pass, 'setViewport', corner(), corner(), side(), side(), 0, random.fraction())],
    [2, () => script.call(pass, 'setScissorRect', x, y, random.between(0, width - x), height - y)],
    [1, () => script.call(pass, 'setBlendConstant', { r: 0.5, g: 2, b: -1, a: 1 })],
    [1, () => script.call(pass, 'setStencilReference', random.between(0, 300))],
  );
}

export function renderPass(script, encoder) {
  const { random } = script;
  const { frame } = script.reuse('renderPipeline', Boolean, () => ({ frame: randomFrame(script) }));
  const size = [randomSide(script), randomSide(script)];
  const occlusionQuerySet = random.chance(0.3) ? querySetFor(script, 'occlusion') : undefined;
  const descriptor = { ...attachments(script, frame, size), ...timing(script), occlusionQuerySet, maxDrawCount: 1000 };
  const pass = script.make('renderPass', {}, encoder, 'beginRenderPass', descriptor);
  const bundle = () =>
    script.reuse(
      'bundle',
      (each) => each.frame === frame,
      () => createBundle(script, frame),
    );
  times(random.between(0, 3), (number) => {
    const isCounted = number < occlusionQuerySet?.count;
    if (random.chance(0.4)) changeState(script, pass, size);
    if (isCounted) script.call(pass, 'beginOcclusionQuery', number);
    if (random.chance(0.75)) draw(script, pass, frame);
    else script.call(pass, 'executeBundles', times(random.between(0, 2), bundle));
    if (isCounted) script.call(pass, 'endOcclusionQuery');
  });
  script.call(pass, 'end');
}
