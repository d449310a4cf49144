// Dawn has no canvas in Node. This one is a plain texture, so every engine can draw on the same thing.

async function readPixels(device, texture) {
  const { width, height, format } = texture;
  const rowBytes = width * 4;
  const bytesPerRow = Math.ceil(rowBytes / 256) * 256;
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const buffer = device.createBuffer({ size: bytesPerRow * height, usage });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const rows = buffer.getMappedRange();
  const pixels = new Uint8Array(rowBytes * height);
  for (let y = 0; y < height; y++) pixels.set(new Uint8Array(rows, y * bytesPerRow, rowBytes), y * rowBytes);
  buffer.destroy();
  if (format === 'bgra8unorm')
    for (let at = 0; at < pixels.length; at += 4) [pixels[at], pixels[at + 2]] = [pixels[at + 2], pixels[at]];
  return pixels;
}

export function createTextureCanvas(width, height) {
  let device, texture;
  const context = {
    configure({ format, viewFormats, usage = GPUTextureUsage.RENDER_ATTACHMENT, ...rest }) {
      ({ device } = rest);
      const size = [width, height];
      texture = device.createTexture({ size, format, viewFormats, usage: usage | GPUTextureUsage.COPY_SRC });
    },
    getCurrentTexture: () => texture,
  };
  return { width, height, style: {}, getContext: () => context, pixels: () => readPixels(device, texture) };
}
