/** The browser's ways to read a canvas. By the specification each waits for the work that has been submitted. */
import { prototypeOf, wrapMethod } from '../../patch.ts';
import { pageChains } from './page-chain.ts';

let hasWarned = false;

export function wrapReaders(): void {
  const element = prototypeOf('HTMLCanvasElement');
  const offscreen = prototypeOf('OffscreenCanvas');
  wrapImmediate(element, 'toDataURL');
  wrapImmediate(offscreen, 'transferToImageBitmap', (canvas) => pageChains.get(canvas)?.clear());
  for (const type of ['CanvasRenderingContext2D', 'OffscreenCanvasRenderingContext2D'])
    for (const name of ['drawImage', 'createPattern']) wrapImmediate(prototypeOf(type), name);

  wrapMethod<object>(element, 'toBlob', (toBlob) => {
    return function (...given) {
      const [callback, type, quality] = given as Parameters<HTMLCanvasElement['toBlob']>;
      const copy = copyIfBehind(this);
      if (!copy) return toBlob.apply(this, given);
      void copy.then((canvas) => canvas.convertToBlob({ type, quality })).then(callback, () => callback(null));
    };
  });
  wrapMethod<object>(offscreen, 'convertToBlob', (convert) => {
    return function (...given) {
      return copyIfBehind(this)?.then((copy) => convert.apply(copy, given)) ?? convert.apply(this, given);
    };
  });
  wrapMethod(globalThis, 'createImageBitmap', (create) => (source, ...rest) => {
    const from = (image: unknown) => create.call(globalThis, image, ...rest);
    return copyIfBehind(source)?.then(from) ?? from(source);
  });
}

function copyIfBehind(source: unknown): Promise<OffscreenCanvas> | undefined {
  const chain = pageChains.get(source as object);
  chain?.settle();
  return chain?.isBehind ? chain.copy() : undefined;
}

/** Of a canvas, or of its first argument. It cannot wait, because the work needs turns of the event loop. */
function wrapImmediate(owner: object | undefined, name: string, afterwards?: (canvas: object) => void): void {
  wrapMethod<object>(owner, name, (read) => {
    return function (...given) {
      const chain = pageChains.get(this) ?? pageChains.get(given[0] as object);
      chain?.settle();
      if (chain?.isBehind) warnOfOldFrame(name);
      const result = read.apply(this, given);
      afterwards?.(this);
      return result;
    };
  });
}

function warnOfOldFrame(name: string): void {
  if (hasWarned) return;
  hasWarned = true;
  console.warn(
    `Heddle: ${name} got an earlier frame, as this one is still being drawn. Await queue.onSubmittedWorkDone() first.`,
  );
}
