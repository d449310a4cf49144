// Comparing and saving RGBA pictures.
import { writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';

/** Rasterisers may differ by a few levels anywhere, and by more at edges. */
const FAR_LEVELS = 24;

/** The mean error of red, green and blue in levels of 255, and the share of pixels that are far off. */
export function pictureError(got, want) {
  let sum = 0;
  let far = 0;
  for (let at = 0; at < want.length; at += 4) {
    const red = Math.abs(got[at] - want[at]);
    const green = Math.abs(got[at + 1] - want[at + 1]);
    const blue = Math.abs(got[at + 2] - want[at + 2]);
    sum += red + green + blue;
    if (Math.max(red, green, blue) > FAR_LEVELS) far++;
  }
  const pixels = want.length / 4;
  return { mean: sum / 3 / pixels, far: far / pixels };
}

export function writePicture(path, { width, height, data }) {
  writeFileSync(path, PNG.sync.write({ width, height, data }, { colorType: 2 }));
}
