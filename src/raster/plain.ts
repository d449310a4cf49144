/** What a draw and a pass have when nothing else is asked for. */
import type { Draw, DrawState, Rectangle } from './draws.ts';

/** One instance, from the first vertex, with no buffers. */
export const PLAIN_DRAW = {
  vertexBuffers: [],
  indexBuffer: undefined,
  indirect: undefined,
  first: 0,
  instanceCount: 1,
  firstInstance: 0,
  baseVertex: 0,
} satisfies Partial<Draw>;

/** The state that a pass begins with. */
export function plainState({ width, height }: Pick<Rectangle, 'width' | 'height'>): DrawState {
  const scissor = { x: 0, y: 0, width, height };
  const viewport = { ...scissor, minDepth: 0, maxDepth: 1 };
  return { viewport, scissor, blendConstant: [0, 0, 0, 0], stencilReference: 0, occlusion: undefined };
}
