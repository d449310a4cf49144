// Smoke: 2,000 rotated, textured sprites, blended some twenty deep.
import { random } from '../../lib/kit.mjs';
import { singleDraw, upload } from '../single-draw.mjs';

const SPRITES = 2000;
const SIDE = 64;

/** A soft disc with lobes. */
function puff(device) {
  const texels = new Uint8ClampedArray(4 * SIDE * SIDE);
  for (let at = 0; at < SIDE * SIDE; at++) {
    const [x, y] = [at % SIDE, Math.floor(at / SIDE)].map((texel) => (2 * texel + 1) / SIDE - 1);
    const radius = Math.hypot(x, y);
    const shade = 215 + 40 * radius * Math.sin(5 * Math.atan2(y, x) + 6 * radius);
    texels.set([shade, shade, shade, 255 * (1 - radius * radius)], 4 * at);
  }
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size: [SIDE, SIDE], format: 'rgba8unorm', usage });
  device.queue.writeTexture({ texture }, texels, { bytesPerRow: 4 * SIDE }, [SIDE, SIDE]);
  return texture.createView();
}

/** A centre, a radius and a phase, then a colour and an opacity. */
function sprites() {
  const { floats } = random(2);
  const sprite = () => [
    floats(2, -1, 1),
    floats(1, 0.06, 0.2),
    floats(1, 0, 6),
    floats(3, 0.1, 1),
    floats(1, 0.2, 0.6),
  ];
  return Float32Array.from(
    Array.from({ length: SPRITES }, sprite).flatMap((fields) => fields.flatMap((field) => [...field])),
  );
}

export function prepare(device, canvas) {
  const instances = upload(device, GPUBufferUsage.VERTEX, sprites());
  const attributes = [0, 1].map((shaderLocation) => ({
    shaderLocation,
    offset: 16 * shaderLocation,
    format: 'float32x4',
  }));
  const dstFactor = 'one-minus-src-alpha';
  return singleDraw(device, canvas, {
    name: 'overdraw',
    buffers: [{ arrayStride: 32, stepMode: 'instance', attributes }],
    primitive: { topology: 'triangle-strip' },
    blend: { color: { srcFactor: 'src-alpha', dstFactor }, alpha: { srcFactor: 'one', dstFactor } },
    resources: [puff(device), device.createSampler({ magFilter: 'linear', minFilter: 'linear' })],
    record(pass) {
      pass.setVertexBuffer(0, instances);
      pass.draw(4, SPRITES);
    },
  });
}
