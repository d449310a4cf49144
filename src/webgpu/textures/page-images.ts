/** The pixels of a browser's images, bitmaps, videos and canvases, which only the browser can decode. */
import type { Triple } from '../../ir/module.ts';
import { texelFormat } from '../../ir/textures.ts';
import { hasTag } from '../webidl.ts';
import type { Image, Picture } from './color-conversion.ts';
import { swapRedAndBlue } from './color-conversion.ts';

/** For each class, the properties that hold its size. */
const SIDES = {
  ImageBitmap: ['width', 'height'],
  HTMLImageElement: ['naturalWidth', 'naturalHeight'],
  HTMLVideoElement: ['videoWidth', 'videoHeight'],
  VideoFrame: ['displayWidth', 'displayHeight'],
  HTMLCanvasElement: ['width', 'height'],
  OffscreenCanvas: ['width', 'height'],
};

/** Nothing for any other value. The browser throws for a source that is closed, broken or from another origin. */
export function toPagePicture(value: unknown): Picture | undefined {
  const [kind, sides] = Object.entries(SIDES).find(([tag]) => hasTag(value, tag)) ?? [];
  if (!sides || typeof OffscreenCanvas !== 'function') return undefined;
  const source = value as CanvasImageSource;
  const [width, height] = sides.map((side) => Number(Reflect.get(source, side)));
  const draw = ([left, top]: Triple, size: Triple, colorSpace: PredefinedColorSpace): Uint8Array => {
    const options = { colorSpace, willReadFrequently: true };
    const context = new OffscreenCanvas(size[0], size[1]).getContext(
      '2d',
      options,
    ) as OffscreenCanvasRenderingContext2D;
    context.drawImage(source, -left, -top, width, height);
    return new Uint8Array(context.getImageData(0, 0, size[0], size[1]).data.buffer);
  };
  // Those exceptions belong to the call, and later ones would be errors of the device.
  draw([0, 0, 0], [1, 1, 1], 'srgb');
  return {
    size: [width, height, 1],
    snapshot(origin, size, colorSpace) {
      const bytes = draw(origin, size, colorSpace);
      const image = { format: texelFormat('rgba8unorm'), colorSpace, premultiplied: false, opaque: false, bytes };
      const mayBeStraight = kind === 'ImageBitmap' || kind === 'HTMLImageElement';
      return mayBeStraight && !isOpaque(bytes) ? restoreColors(image, source, origin, size) : image;
    },
  };
}

function isOpaque(bytes: Uint8Array): boolean {
  for (let at = 3; at < bytes.length; at += 4) if (bytes[at] !== 255) return false;
  return true;
}

/**
 * A `2d` canvas premultiplies, which rounds away the colour of faint pixels, and textures keep data there. A
 * `VideoFrame` gives the bytes as they are, but promises nothing of their meaning, so they are held against the drawn ones.
 */
async function restoreColors(drawn: Image, source: CanvasImageSource, origin: Triple, size: Triple): Promise<Image> {
  const bytes = await readStraight(source, origin, size).catch(() => undefined);
  return bytes && lookAlike(bytes, drawn.bytes) ? { ...drawn, bytes } : drawn;
}

async function readStraight(source: CanvasImageSource, [x, y]: Triple, [width, height]: Triple): Promise<Uint8Array> {
  const bitmap = await createImageBitmap(source, x, y, width, height, { premultiplyAlpha: 'none' });
  let frame: VideoFrame | undefined;
  try {
    frame = new VideoFrame(bitmap, { timestamp: 0 });
    const bytes = new Uint8Array(4 * width * height);
    await frame.copyTo(bytes);
    if (frame.format === 'BGRA') swapRedAndBlue(bytes);
    return bytes;
  } finally {
    frame?.close();
    bitmap.close();
  }
}

/** Whether they have the same alpha and, once premultiplied, colours within one level. */
function lookAlike(first: Uint8Array, second: Uint8Array): boolean {
  for (let at = 0; at < first.length; at++) {
    const alpha = first[at | 3];
    if (alpha !== second[at | 3] || Math.abs(first[at] - second[at]) * alpha > 255) return false;
  }
  return true;
}
