/* global kit */
import { describe, expect, test } from 'vitest';
import { hasChromium } from '../support/browser.js';
import { BLUE, RED, useTab } from './pages.js';

/** Installs, takes the context before the adapter as many programs do, and draws. */
async function installAndDraw(options) {
  const { GPUDevice: keptClass } = globalThis;
  const returned = kit.install(options);
  const canvas = new OffscreenCanvas(16, 16);
  const context = canvas.getContext('webgpu');
  const device = await kit.requestDevice();
  context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
  kit.drawTriangle(device, context);
  await device.queue.onSubmittedWorkDone();
  const corners = kit.cornersOf(canvas);
  device.pushErrorScope('validation');
  const buffer = device.createBuffer({ size: 4, usage: 0 });
  const instances = [
    [returned, GPU],
    [navigator.gpu.wgslLanguageFeatures, WGSLLanguageFeatures],
    [device, GPUDevice],
    [device, keptClass ?? GPUDevice],
    [context, GPUCanvasContext],
    [buffer, GPUBuffer],
    [await device.popErrorScope(), GPUValidationError],
  ];
  return {
    architecture: device.adapterInfo.architecture,
    corners,
    isInPlace: returned === navigator.gpu && Object.getPrototypeOf(device) === GPUDevice.prototype,
    strangers: instances.filter(([value, type]) => !(value instanceof type)).map(([, type]) => type.name),
  };
}

const drawnBy = (architecture) => ({ architecture, corners: [RED, BLUE], isInPlace: true, strangers: [] });

describe.skipIf(!hasChromium)('install() where the browser gives no adapter (needs Chromium)', () => {
  const { open, run } = useTab();

  test('steps in, with its own classes and language features', async () => {
    await open();
    expect(await run(() => navigator.gpu.requestAdapter())).toBeNull();
    expect(await run(installAndDraw)).toEqual(drawnBy('cpu'));
    const [offered, own] = await run(() => [navigator.gpu, kit.create()].map((gpu) => [...gpu.wgslLanguageFeatures]));
    expect(offered).toEqual(own);
  });

  test('supplies all of WebGPU where there is none', async () => {
    await open();
    await run(() => {
      delete Navigator.prototype.gpu;
      for (const name of Object.getOwnPropertyNames(globalThis)) if (/^(GPU|WGSL)/.test(name)) delete globalThis[name];
    });
    expect(await run(installAndDraw)).toEqual(drawnBy('cpu'));
  });
});

describe.skipIf(!hasChromium)('install() where the browser has an adapter (needs Chromium)', () => {
  const { open, run } = useTab({ swiftShader: true });

  test('leaves it in use, and shares the page if another request finds none', async () => {
    await open();
    await run(() => {
      const { requestAdapter } = GPU.prototype;
      GPU.prototype.requestAdapter = async function (options) {
        return options?.forceFallbackAdapter ? null : requestAdapter.call(this, options);
      };
    });
    expect(await run(installAndDraw)).toEqual(drawnBy('swiftshader'));
    const fallback = await run(async () => {
      const adapter = await navigator.gpu.requestAdapter({ forceFallbackAdapter: true });
      return [adapter.info.vendor, adapter instanceof GPUAdapter];
    });
    expect(fallback).toEqual(['heddle', true]);
    expect(await run(installAndDraw)).toEqual(drawnBy('swiftshader'));
  });

  test('replaces it by force', async () => {
    await open();
    expect(await run(installAndDraw, { force: true })).toEqual(drawnBy('cpu'));
  });
});
