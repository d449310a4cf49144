import { encode, stagingBuffer } from './support.js';

export const { COPY_SRC, COPY_DST, TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT } = GPUTextureUsage;

/** A 4×4 `rgba8unorm` texture that can be copied and bound, unless the descriptor says otherwise. */
export function textureOf(device, descriptor) {
  const usage = COPY_SRC | COPY_DST | TEXTURE_BINDING;
  return device.createTexture({ size: [4, 4], format: 'rgba8unorm', usage, ...descriptor });
}

/** The bytes of a box of texels, with nothing between its rows. */
export async function readBox(device, source, [width, height, depth = 1], texelBytes) {
  const bytesPerRow = Math.ceil((width * texelBytes) / 256) * 256;
  const buffer = stagingBuffer(device, bytesPerRow * height * depth);
  const destination = { buffer, bytesPerRow, rowsPerImage: height };
  device.queue.submit([
    encode(device, (encoder) => encoder.copyTextureToBuffer(source, destination, [width, height, depth])),
  ]);
  await buffer.mapAsync(GPUMapMode.READ);
  const bytes = [...new Uint8Array(buffer.getMappedRange())];
  buffer.destroy();
  return bytes.filter((_, index) => index % bytesPerRow < width * texelBytes);
}
