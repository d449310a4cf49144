/** The kernel round a vertex shader: it fetches the attributes, shades, and projects the position. */
import { errorAt } from '../../base/diagnostics.ts';
import { readTexel } from '../../builtins/texels/index.ts';
import type { Builder } from '../../ir/builder.ts';
import type { EntryPoint, StageVariable } from '../../ir/module.ts';
import { MOST_INVOCATIONS_ALONG_AXIS } from '../../ir/module.ts';
import type { Value } from '../../ir/nodes.ts';
import type { TexelFormat } from '../../ir/textures.ts';
import type { ScalarType } from '../../ir/types.ts';
import { f32, i32, isFloat, scalarOf, u32 } from '../../ir/types.ts';
import type { Variable } from '../../ir/values.ts';
import { constant } from '../../ir/values.ts';
import { findVertexFormat } from '../../ir/vertex-formats.ts';
import type { FrameTools } from '../../passes/lower/frame.ts';
import { newMemory, scalarTypes } from '../../passes/lower/places.ts';
import { recordDerivedOrigin } from '../origins.ts';
import type { Pipeline } from '../shader.ts';
import { boundWords } from './fixed-pipeline.ts';
import type { VertexLayout } from './records.ts';
import { CLIP_PLANE, DRAW, LEAST_W, placesOf, VERTEX, VERTEX_JOB } from './records.ts';

export interface VertexBufferLayout {
  readonly arrayStride: number;
  readonly stepMode: GPUVertexStepMode;
  readonly attributes: readonly GPUVertexAttribute[];
}

export interface VertexState {
  readonly buffers: readonly VertexBufferLayout[];
  readonly layout: VertexLayout;
  readonly unclippedDepth: boolean;
}

/** How many bytes of an element the attributes reach. */
export function extentOf({ attributes }: VertexBufferLayout): number {
  return Math.max(0, ...attributes.map((attribute) => attribute.offset + formatOf(attribute).bytes));
}

function formatOf({ format }: GPUVertexAttribute): TexelFormat {
  return findVertexFormat(format) as TexelFormat;
}

/** Its bindings are the shader's own; then the draw, the job and the shaded vertices; then the buffers. */
export function vertexPipeline(shader: Pipeline, state: VertexState): Pipeline {
  const own = [
    boundWords('the draw', false),
    boundWords('the indices', false),
    boundWords('the vertices', true),
    ...state.buffers.map(() => boundWords('a vertex buffer', false)),
  ];
  const { module } = shader;
  const entryPoint: EntryPoint = { ...shader.entryPoint, variables: [...shader.entryPoint.variables, ...own] };
  const recipe = [module.entryPoints.indexOf(shader.entryPoint), state, [...state.layout.words]];
  recordDerivedOrigin(entryPoint, module, `vertex ${JSON.stringify(recipe)}`);
  // Which products fuse depends on their other uses, and those differ between pipelines.
  const isInvariant = entryPoint.outputs.some(({ invariant }) => invariant);
  return {
    ...shader,
    module: isInvariant ? { ...module, forbidsFusing: true } : module,
    entryPoint,
    workgroupSize: [1, 1, 1],
    bindings: [...shader.bindings, ...own],
    frame: { build: (tools) => new VertexFrame(tools, own, state).build(tools) },
  };
}

class VertexFrame {
  readonly #builder: Builder;
  readonly #state: VertexState;
  readonly #draw: Value;
  readonly #job: Value;
  readonly #vertices: Value;
  readonly #buffers: readonly Value[];
  /**
   * The shader may give an output in any of its branches, so the vertex is gathered here and stored once. Its cull
   * distances follow it.
   */
  readonly #vertex: Value;

  constructor({ builder, memoryOf }: FrameTools, variables: readonly Variable[], state: VertexState) {
    this.#builder = builder;
    this.#state = state;
    [this.#draw, this.#job, this.#vertices, ...this.#buffers] = variables.map(memoryOf);
    this.#vertex = newMemory(builder, 'private', 'the vertex', 4 * (state.layout.size + state.layout.cullDistances));
  }

  build({ shade }: FrameTools): void {
    const builder = this.#builder;
    const [x, y] = ([0, 1] as const).map((axis) =>
      builder.emit('id', u32, [], { of: 'workgroup', axis, below: MOST_INVOCATIONS_ALONG_AXIS }),
    );
    const listed = builder.add(builder.mul(x, 4), 4 * (VERTEX_JOB.limits + this.#buffers.length));
    const vertex = builder.add(builder.read(u32, this.#job, listed), this.#jobWord(VERTEX_JOB.baseVertex));
    const instance = builder.add(y, this.#jobWord(VERTEX_JOB.instance));
    const attributes = this.#fetch(vertex, instance);
    const builtins = new Map([
      ['vertex_index', vertex],
      ['instance_index', instance],
      ['base_vertex', this.#jobWord(VERTEX_JOB.baseVertex)],
      ['base_instance', this.#jobWord(VERTEX_JOB.baseInstance)],
      ['draw_index', constant(u32, 0)],
    ]);
    builder.perform('declare', [this.#vertex], true);
    shade({
      position: () => [vertex, instance],
      input: (variable) => this.#input(variable, attributes, builtins),
      output: (variable, scalars) => this.#output(variable, scalars),
    });
    if (!builder.reachable) return;
    this.#project();
    this.#store(builder.add(builder.mul(y, this.#jobWord(VERTEX_JOB.count)), x));
  }

  #jobWord(word: number): Value {
    return this.#builder.read(u32, this.#job, 4 * word);
  }

  /** By `4 * location + component`. An element that is not wholly in its buffer reads as zeros. */
  #fetch(vertex: Value, instance: Value): Map<number, Value> {
    const builder = this.#builder;
    const scalars = new Map<number, Value>();
    this.#state.buffers.forEach(({ arrayStride, stepMode, attributes }, slot) => {
      const stepped = stepMode === 'vertex' ? vertex : instance;
      const element = arrayStride === 0 ? constant(u32, 0) : stepped;
      const valid = builder.compare('lt', element, this.#jobWord(VERTEX_JOB.limits + slot));
      const start = builder.mul(element, arrayStride);
      for (const attribute of attributes) {
        const place = { memory: this.#buffers[slot], offset: builder.add(start, attribute.offset), valid };
        const channels = readTexel(builder, formatOf(attribute), place);
        channels.forEach((channel, component) => scalars.set(4 * attribute.shaderLocation + component, channel));
      }
    });
    return scalars;
  }

  #input(variable: StageVariable, attributes: Map<number, Value>, builtins: Map<string, Value>): Value[] {
    const builder = this.#builder;
    const { builtin, name, type } = variable;
    const found = builtin ? [builtins.get(builtin)] : placesOf(variable).map((place) => attributes.get(place));
    return scalarTypes(type).map((scalar, index) => {
      const value = found[index];
      if (!value) throw errorAt('unsupported', `nothing gives the vertex input '${name}' a value`, builder.span);
      return builder.convert(value, scalarOf(scalar));
    });
  }

  #output(variable: StageVariable, scalars: readonly Value[]): void {
    const builder = this.#builder;
    const { words, firstClipDistance, size } = this.#state.layout;
    const starts: Record<string, number | undefined> = {
      position: VERTEX.position,
      clip_distances: firstClipDistance,
      cull_distances: size,
    };
    const first = starts[variable.builtin ?? ''];
    const places = placesOf(variable);
    scalars.forEach((scalar, index) => {
      const word = first === undefined ? words.get(places[index]) : first + index;
      if (word !== undefined) this.#set(word, builder.convert(scalar, isFloat(scalar.type) ? f32 : u32));
    });
  }

  #get(word: number, type: ScalarType = f32): Value {
    return this.#builder.read(type, this.#vertex, 4 * word);
  }

  #set(word: number, value: Value): void {
    this.#builder.write(this.#vertex, 4 * word, value);
  }

  #drawValue(word: number): Value {
    return this.#builder.read(f32, this.#draw, 4 * word);
  }

  #project(): void {
    const builder = this.#builder;
    const position = [0, 1, 2, 3].map((axis) => this.#get(VERTEX.position + axis));
    const [, , z, w] = position;
    const outside = this.#classify(position);
    const isInside = builder.compare('eq', outside, 0);
    const inverseW = builder.div(constant(f32, 1), w);
    for (const axis of [0, 1]) {
      const scaled = builder.mul(builder.mul(position[axis], inverseW), this.#drawValue(DRAW.scale + axis));
      const snapped = builder.apply('round', builder.add(scaled, this.#drawValue(DRAW.offset + axis)));
      this.#set(VERTEX.x + axis, builder.emit('convertInRange', i32, [builder.select(isInside, snapped, 0)]));
    }
    const least = this.#drawValue(DRAW.minDepth);
    const range = builder.sub(this.#drawValue(DRAW.maxDepth), least);
    // A true division, since a sky at z = w must land on 1 exactly.
    this.#set(VERTEX.depth, builder.add(builder.mul(builder.div(z, w), range), least));
    this.#set(VERTEX.inverseW, inverseW);
    this.#set(VERTEX.outside, outside);
  }

  #classify(position: readonly Value[]): Value {
    const builder = this.#builder;
    const { unclippedDepth, layout } = this.#state;
    const [x, y, z, w] = position;
    const band = (side: number) => builder.mul(w, this.#drawValue(DRAW.guardBand + side));
    const distances = Array.from({ length: layout.clipDistances }, (_, at) => this.#get(layout.firstClipDistance + at));
    const isFinite = [...position, ...distances]
      .map((value) => builder.compare('lt', builder.apply('abs', value), Infinity))
      .reduce((a, b) => builder.and(a, b));
    const tests: [number, Value][] = [
      [CLIP_PLANE.eye, builder.compare('lt', w, LEAST_W)],
      [CLIP_PLANE.left, builder.compare('lt', x, band(0))],
      [CLIP_PLANE.right, builder.compare('gt', x, band(1))],
      [CLIP_PLANE.top, builder.compare('gt', y, band(2))],
      [CLIP_PLANE.bottom, builder.compare('lt', y, band(3))],
      [CLIP_PLANE.notFinite, builder.not(isFinite)],
    ];
    if (!unclippedDepth)
      tests.push([CLIP_PLANE.near, builder.compare('lt', z, 0)], [CLIP_PLANE.far, builder.compare('gt', z, w)]);
    distances.forEach((distance, at) => tests.push([CLIP_PLANE.distances + at, builder.compare('lt', distance, 0)]));
    for (let at = 0; at < layout.cullDistances; at++)
      tests.push([CLIP_PLANE.cullDistances + at, builder.compare('lt', this.#get(layout.size + at), 0)]);
    return tests
      .map(([plane, isOutside]) => builder.select(isOutside, constant(u32, 1 << plane), 0))
      .reduce((a, b) => builder.or(a, b));
  }

  #store(number: Value): void {
    const builder = this.#builder;
    const { size } = this.#state.layout;
    const start = builder.mul(number, 4 * size);
    const words = Array.from({ length: size }, (_, word) => this.#get(word, u32));
    words.forEach((value, word) => builder.write(this.#vertices, builder.add(start, 4 * word), value));
  }
}
