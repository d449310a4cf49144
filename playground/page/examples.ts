import agate from '../examples/agate.json?text';
import blank from '../examples/blank.wgsl?text';
import bugs from '../examples/bugs.wgsl?text';
import filter from '../examples/filter.wgsl?text';
import fractal from '../examples/fractal.wgsl?text';
import scene from '../examples/scene.wgsl?text';
import type { Sketch } from '../protocol.ts';

export interface Example {
  /** What follows the `#` in its address. */
  readonly id: string;
  readonly title: string;
  readonly sketch: Sketch;
}

function example(id: string, title: string, source: string, values: Sketch['values'] = {}, sanitize = false): Example {
  // The editor ends lines so, and offsets must agree with it.
  return { id, title, sketch: { source: source.replaceAll('\r\n', '\n'), values, sanitize } };
}

export const EXAMPLES = [
  example('kernel', 'Kernel', fractal, {
    size: '640x400',
    'input view': '{ "centre": [-0.7453, 0.1127], "zoom": 110, "steps": 400, "size": [640, 400] }',
  }),
  example('plot', 'Plot', filter, { size: '512', 'input radius': '8', 'input noise': 'random:1024' }),
  example('graph', 'Graph', agate, { size: '400x400' }),
  example('scene', 'Scene', scene, { vertices: '23040', 'input turn': '0.3' }),
  example('bugs', 'Find the bugs', bugs, { size: '16' }, true),
  example('own', 'Your own', blank),
];
