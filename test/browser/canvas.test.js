/* global kit, device */
import { PNG } from 'pngjs';
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { hasChromium, serve } from '../support/browser.js';
import { BLACK, BLUE, CLEAR, colorsOf, fromRoot, GREEN, RED, useTab } from './pages.js';

describe.skipIf(!hasChromium)('in a page with no adapter (needs Chromium)', () => {
  const tab = useTab();
  const { run } = tab;

  beforeAll(async () => {
    await tab.open();
    await run(async () => {
      kit.install();
      globalThis.device = await kit.requestDevice();
    });
  });

  afterEach(() => run(() => document.body.replaceChildren()));

  describe('a canvas', () => {
    test('shows a triangle on the screen', async () => {
      await run(() => {
        kit.drawTriangle(device, kit.openCanvas(device).context);
        return device.queue.onSubmittedWorkDone();
      });
      const at = colorsOf(await tab.page.screenshot());
      expect([at(1, 14), at(14, 1), at(30, 30)]).toEqual([RED, BLUE, [255, 255, 255, 255]]);
    });

    test.each(['rgba8unorm', 'bgra8unorm', 'rgba16float'])('in %s follows its alphaMode', async (format) => {
      const shown = await run(async (format) => {
        const cornersIn = async (alphaMode, offscreen) => {
          const { canvas, context } = kit.openCanvas(device, { format, alphaMode, offscreen });
          kit.drawTriangle(device, context, 'vec4f(0.2, 0, 0, 0.2)');
          await device.queue.onSubmittedWorkDone();
          return kit.cornersOf(canvas);
        };
        return [await cornersIn('opaque', false), await cornersIn('premultiplied', true)];
      }, format);
      expect(shown).toEqual([
        [[51, 0, 0, 255], BLUE],
        [[255, 0, 0, 51], BLUE],
      ]);
    });

    test('gives its frame to toDataURL, frames later too', async () => {
      const address = await run(async () => {
        const { canvas, context } = kit.openCanvas(device);
        kit.drawTriangle(device, context);
        await device.queue.onSubmittedWorkDone();
        for (let frame = 0; frame < 3; frame++) await kit.nextFrame();
        return canvas.toDataURL();
      });
      const at = colorsOf(Buffer.from(address.split(',')[1], 'base64'));
      expect([at(1, 14), at(14, 1)]).toEqual([RED, BLUE]);
    });

    test('gives readers that can wait the frame that was submitted, whatever follows', async () => {
      const read = await run(async () => {
        const element = kit.openCanvas(device);
        const offscreen = kit.openCanvas(device, { offscreen: true });
        // This holds the queue up, since a picture with alpha is read in a later task.
        const holding = kit.copyOf(device, { source: await createImageBitmap(new ImageData(1, 1)) }, [1, 1]);
        for (const { context } of [element, offscreen]) kit.drawTriangle(device, context);
        const images = [
          new Promise((resolve) => element.canvas.toBlob(resolve)).then(createImageBitmap),
          offscreen.canvas.convertToBlob().then(createImageBitmap),
          createImageBitmap(element.canvas),
        ];
        const texels = kit.copyOf(device, { source: element.canvas, origin: [0, 15] }, [1, 1]);
        element.canvas.width = offscreen.canvas.width = 3;
        await holding;
        return [(await Promise.all(images)).map(kit.cornersOf), await texels];
      });
      expect(read).toEqual([Array(3).fill([RED, BLUE]), [RED]]);
    });

    test('keeps its last frame while the queue is behind, warns a reader, and holds animation back', async () => {
      const warning = tab.page.waitForEvent('console', (message) => message.text().startsWith('Heddle'));
      const seen = await run(async () => {
        const busy = await kit.requestDevice();
        const { canvas, context } = kit.openCanvas(busy);
        kit.drawTriangle(busy, context);
        await busy.queue.onSubmittedWorkDone();
        kit.keepBusy(busy);
        let frames = 0;
        let handle = requestAnimationFrame(function draw() {
          handle = requestAnimationFrame(draw);
          canvas.width = 16;
          kit.submitPass(busy, context, [0, 1, 0, 1]);
          frames++;
        });
        const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
        while (frames < 2) await pause(10);
        await pause(150);
        const corners = kit.cornersOf(canvas);
        cancelAnimationFrame(handle);
        busy.destroy();
        await kit.nextFrame();
        return { frames, corners };
      });
      expect(seen).toEqual({ frames: 2, corners: [RED, BLUE] });
      expect((await warning).text()).toContain('drawImage got an earlier frame');
    });

    test('has one texture for each animation frame', async () => {
      const seen = await run(async () => {
        const { canvas, context } = kit.openCanvas(device);
        const textures = [];
        await new Promise((resolve) => {
          requestAnimationFrame(function frame() {
            if (textures.length < 4) requestAnimationFrame(frame);
            else resolve();
            textures.push(context.getCurrentTexture(), context.getCurrentTexture());
          });
        });
        device.pushErrorScope('validation');
        kit.submitPass(device, { getCurrentTexture: () => textures[0] }, [1, 1, 1, 1]);
        const { message } = await device.popErrorScope();
        return { firsts: textures.map((one) => textures.indexOf(one)), message, corners: kit.cornersOf(canvas) };
      });
      expect(seen).toEqual({
        firsts: [0, 0, 2, 2, 4, 4],
        message: expect.stringContaining('has expired'),
        corners: [BLACK, BLACK],
      });
    });

    test('shows what is copied to its texture', async () => {
      const shown = await run(async () => {
        const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
        const { canvas, context } = kit.openCanvas(device, { width: 1, height: 1, usage });
        device.queue.writeTexture({ texture: context.getCurrentTexture() }, Uint8Array.of(255, 0, 0, 255), {}, [1]);
        await device.queue.onSubmittedWorkDone();
        const [written] = kit.cornersOf(canvas);
        const source = new ImageData(Uint8ClampedArray.of(0, 255, 0, 255), 1);
        device.queue.copyExternalImageToTexture({ source }, { texture: context.getCurrentTexture() }, [1]);
        await device.queue.onSubmittedWorkDone();
        return [written, kit.cornersOf(canvas)[0]];
      });
      expect(shown).toEqual([RED, GREEN]);
    });

    test.each([
      ['canvas.width = 9', false, 9, BLACK],
      ['canvas.width = 9', true, 9, BLACK],
      ['canvas.height = canvas.height', false, 16, BLACK],
      ["canvas.setAttribute('width', '9')", false, 9, BLACK],
      ['context.unconfigure()', false, 16, CLEAR],
      ["context.configure({ device, format: 'bgra8unorm', alphaMode: 'premultiplied' })", false, 16, CLEAR],
      ['globalThis.moved = canvas.transferToImageBitmap()', true, 16, BLACK],
    ])('is cleared by %s (offscreen: %s), and draws again', async (...row) => {
      const [, , width, blank] = row;
      const seen = await run(async ([change, offscreen]) => {
        const { canvas, context } = kit.openCanvas(device, { offscreen });
        kit.drawTriangle(device, context);
        await device.queue.onSubmittedWorkDone();
        new Function('canvas', 'context', change)(canvas, context);
        const cleared = kit.cornersOf(canvas);
        if (!context.getConfiguration()) context.configure({ device, format: 'rgba8unorm' });
        kit.drawTriangle(device, context);
        const { width } = context.getCurrentTexture();
        await device.queue.onSubmittedWorkDone();
        return { cleared, width, drawn: kit.cornersOf(canvas) };
      }, row);
      expect(seen).toEqual({ cleared: [blank, blank], width, drawn: [RED, BLUE] });
      if (row[0].includes('moved')) expect(await run(() => kit.cornersOf(globalThis.moved))).toEqual([RED, BLUE]);
    });

    test('has one context, of one kind', async () => {
      const seen = await run(() => {
        const { canvas, context } = kit.openCanvas(device);
        const flat = document.createElement('canvas');
        return [
          canvas.getContext('webgpu') === context && context.canvas === canvas && context instanceof GPUCanvasContext,
          canvas.getContext('2d'),
          flat.getContext('2d') instanceof CanvasRenderingContext2D,
          flat.getContext('webgpu'),
        ];
      });
      expect(seen).toEqual([true, null, true, null]);
    });

    test('is drawn by a worker', async () => {
      await run(async (address) => {
        const script = `
          onmessage = async ({ data: canvas }) => {
            await import('${address}fixtures/drawing.js');
            kit.install();
            const device = await kit.requestDevice();
            const context = canvas.getContext('webgpu');
            context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
            kit.drawTriangle(device, context);
          };`;
        const canvas = Object.assign(document.createElement('canvas'), { width: 16, height: 16 });
        const offscreen = document.body.appendChild(canvas).transferControlToOffscreen();
        globalThis.worker = new Worker(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })));
        globalThis.worker.postMessage(offscreen, [offscreen]);
      }, tab.server.url);
      const corners = async () => [colorsOf(await tab.page.screenshot())].flatMap((at) => [at(1, 14), at(14, 1)]);
      await expect.poll(corners, { timeout: 60_000, interval: 300 }).toEqual([RED, BLUE]);
    });
  });

  describe('copyExternalImageToTexture', () => {
    const OPAQUE = [RED, GREEN, BLUE, [10, 20, 30, 255]];
    const FAINT = [[200, 100, 50, 0], [201, 99, 7, 3], [250, 150, 50, 51], RED];

    /** Each is the text of a function that makes a source from an `<img>`. */
    const drawnOn = (canvas) => `(image) => {
      const canvas = Object.assign(${canvas}, { width: 2, height: 2 });
      canvas.getContext('2d').drawImage(image, 0, 0);
      return canvas;
    }`;
    const SOURCES = {
      'an image that is shown at another size': '(image) => Object.assign(image, { width: 9 })',
      'an ImageBitmap': "(image) => createImageBitmap(image, { premultiplyAlpha: 'none' })",
      'a canvas': drawnOn("document.createElement('canvas')"),
      'an OffscreenCanvas': drawnOn('new OffscreenCanvas(1, 1)'),
      'an ImageData': `(image) => (${drawnOn('new OffscreenCanvas(1, 1)')})(image).getContext('2d').getImageData(0, 0, 2, 2)`,
      'a VideoFrame': '(image) => new VideoFrame(image, { timestamp: 0 })',
    };

    function copy(kind, pixels, { size = [2, 2], destination, ...options } = {}) {
      const file = PNG.sync.write({ width: 2, height: 2, data: Buffer.from(pixels.flat()) }).toString('base64');
      return run(
        async ({ file, make, size, destination, options }) => {
          const image = Object.assign(new Image(), { src: `data:image/png;base64,${file}` });
          await image.decode();
          const source = await (0, eval)(make)(image);
          const texels = kit.copyOf(device, { source, ...options }, size, destination);
          source.close?.();
          return texels;
        },
        { file, make: SOURCES[kind], size, destination, options },
      );
    }

    test.each(Object.keys(SOURCES))('takes %s, whole or in part', async (kind) => {
      expect(await copy(kind, OPAQUE)).toEqual(OPAQUE);
      expect(await copy(kind, OPAQUE, { origin: [1, 0], size: [1, 2], flipY: true })).toEqual([OPAQUE[3], GREEN]);
    });

    test.each(Object.keys(SOURCES).slice(0, 2))('keeps the colours of faint pixels in %s', async (kind) => {
      expect(await copy(kind, FAINT)).toEqual(FAINT);
      expect(await copy(kind, FAINT, { origin: [1, 0], size: [1, 1] })).toEqual([FAINT[1]]);
      const premultiplied = [CLEAR, [2, 1, 0, 3], [50, 30, 10, 51], RED];
      expect(await copy(kind, FAINT, { destination: { premultipliedAlpha: true } })).toEqual(premultiplied);
    });

    test("gives sRGB's red as CSS Color 4 has it in Display P3", async () => {
      const [red] = await copy('a canvas', OPAQUE, { destination: { colorSpace: 'display-p3' } });
      expect(red).toEqual([0.9175, 0.2003, 0.1386, 1].map((value) => Math.round(255 * value)));
    });

    test('takes an ImageData of half floats', async () => {
      const texels = await run(() => {
        const halves = globalThis.Float16Array.of(0, 0, 0, 0, 1, 0.2, 0, 1);
        const source = new ImageData(halves, 2, 1, { pixelFormat: 'rgba-float16' });
        return kit.copyOf(device, { source, origin: [1, 0] }, [1, 1]);
      });
      expect(texels).toEqual([[255, 51, 0, 255]]);
    });

    test('throws for a source that is too small, closed, or from another origin', async () => {
      const other = await serve({ '/': fromRoot('test/clients') });
      const names = await run(async (address) => {
        const foreign = Object.assign(new Image(), { src: `${address}three-lavapipe.png` });
        await foreign.decode();
        const closed = await createImageBitmap(new ImageData(2, 2));
        closed.close();
        const attempt = (source) => kit.copyOf(device, { source }, [2, 2]).catch(({ name }) => name);
        return Promise.all([new OffscreenCanvas(1, 1), closed, foreign].map(attempt));
      }, other.url).finally(() => other.close());
      expect(names).toEqual(['OperationError', 'InvalidStateError', 'SecurityError']);
    });
  });
});
