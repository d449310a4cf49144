// A field of tumbling, lit tori: 368,640 indexed triangles of a few pixels each, culled and depth-tested.
import { random } from '../../lib/kit.mjs';
import { singleDraw, upload } from '../single-draw.mjs';

const [RINGS, SIDES] = [48, 24];
const [COLUMNS, ROWS] = [16, 10];
const TUBE = 0.4;

function torus() {
  const vertices = [];
  const indices = [];
  const index = (ring, side) => (ring % RINGS) * SIDES + (side % SIDES);
  for (let ring = 0; ring < RINGS; ring++) {
    for (let side = 0; side < SIDES; side++) {
      const [u, v] = [(2 * Math.PI * ring) / RINGS, (2 * Math.PI * side) / SIDES];
      const centre = [Math.cos(u), Math.sin(u), 0];
      const normal = [centre[0] * Math.cos(v), centre[1] * Math.cos(v), Math.sin(v)];
      vertices.push(...centre.map((value, axis) => value + TUBE * normal[axis]), ...normal);
      const [near, far] = [index(ring, side), index(ring + 1, side + 1)];
      indices.push(near, index(ring + 1, side), far, near, far, index(ring, side + 1));
    }
  }
  return { vertices: Float32Array.from(vertices), indices: Uint16Array.from(indices) };
}

/** A place and a phase, then a colour. */
function instances() {
  const { floats } = random(1);
  const instance = (_, at) => [
    2.6 * ((at % COLUMNS) - (COLUMNS - 1) / 2),
    2.4 * (Math.floor(at / COLUMNS) - (ROWS - 1) / 2),
    ...floats(1, -22, -19),
    ...floats(1, 0, 6),
    ...floats(3, 0.25, 1),
  ];
  return Float32Array.from(Array.from({ length: COLUMNS * ROWS }, instance).flat());
}

export function prepare(device, canvas) {
  const { vertices, indices } = torus();
  const vertexBuffers = [vertices, instances()].map((data) => upload(device, GPUBufferUsage.VERTEX, data));
  const indexBuffer = upload(device, GPUBufferUsage.INDEX, indices);
  const attribute = (shaderLocation, offset, format) => ({ shaderLocation, offset, format });
  return singleDraw(device, canvas, {
    name: 'triangles',
    buffers: [
      { arrayStride: 24, attributes: [attribute(0, 0, 'float32x3'), attribute(1, 12, 'float32x3')] },
      {
        arrayStride: 28,
        stepMode: 'instance',
        attributes: [attribute(2, 0, 'float32x4'), attribute(3, 16, 'float32x3')],
      },
    ],
    primitive: { cullMode: 'back' },
    depthStencil: { format: 'depth24plus', depthWriteEnabled: true, depthCompare: 'less' },
    record(pass) {
      for (const [slot, buffer] of vertexBuffers.entries()) pass.setVertexBuffer(slot, buffer);
      pass.setIndexBuffer(indexBuffer, 'uint16');
      pass.drawIndexed(indices.length, COLUMNS * ROWS);
    },
  });
}
