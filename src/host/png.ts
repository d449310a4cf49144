/** A PNG file of 8-bit RGBA pixels, with straight alpha. */
export async function encodePng(pixels: Uint8Array, width: number, height: number): Promise<Uint8Array> {
  const { PNG } = await import('pngjs');
  const png = Object.assign(new PNG(), { width, height, data: Buffer.from(pixels.buffer) });
  // Trying every filter on every row would take longer than most frames do.
  return PNG.sync.write(png, { filterType: 4 });
}
