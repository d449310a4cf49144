/** What a door hands over to be drawn. It is all valid by WebGPU's rules, and left alone until the pass has ended. */
import type { FindingsListener } from '../base/findings.ts';
import type { HeapRange } from '../runtime/heap.ts';
import type { AssertionListener, PrintListener } from '../runtime/request.ts';
import type { Resource } from '../runtime/resources.ts';
import type { Attachments } from './attachments.ts';
import type { RenderPipeline } from './pipeline.ts';

export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface Viewport extends Rectangle {
  readonly minDepth: number;
  readonly maxDepth: number;
}

export interface OcclusionCounter {
  /** Grows by the number of samples that pass every test. */
  samples: number;
}

/** The state that belongs to a pass, which a bundle's draws take over. */
export interface DrawState {
  readonly viewport: Viewport;
  readonly scissor: Rectangle;
  readonly blendConstant: readonly [number, number, number, number];
  readonly stencilReference: number;
  readonly occlusion: OcclusionCounter | undefined;
}

export interface IndexBuffer extends HeapRange {
  readonly format: 'uint16' | 'uint32';
}

/** Draws may share their arrays, and are set up faster if they do. */
export interface Draw {
  readonly pipeline: RenderPipeline;
  /** By slot, as in each stage's `Pipeline.bindings`. */
  readonly vertexResources: readonly Resource[];
  readonly fragmentResources: readonly Resource[];
  /** By slot, as in the pipeline's `buffers`. */
  readonly vertexBuffers: readonly (HeapRange | undefined)[];
  /** Present just if the draw is indexed. */
  readonly indexBuffer: IndexBuffer | undefined;
  /** Where the five numbers below are read from when the draw runs, in WebGPU's layout. */
  readonly indirect: HeapRange | undefined;
  /** Of vertices, or of indices. */
  readonly count: number;
  readonly first: number;
  readonly instanceCount: number;
  readonly firstInstance: number;
  readonly baseVertex: number;
}

/** Draws in a row under one state, such as those of a bundle. */
export interface DrawRun {
  readonly state: DrawState;
  readonly draws: readonly Draw[];
}

export interface RenderPass {
  readonly attachments: Attachments;
  readonly runs: readonly DrawRun[];
  /** Under the sanitiser, told of each dispatch that finds something. */
  readonly onFindings?: FindingsListener | undefined;
  /** Told of each dispatch with a failed assertion. Without it, the pass fails. */
  readonly onAssertion?: AssertionListener | undefined;
  /** Takes what the shaders print. By default that goes to standard output. */
  readonly onPrint?: PrintListener | undefined;
}
