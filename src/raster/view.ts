/** What a pass's state means to the kernels and to set-up. */
import { DRAW, GUARD_BAND, SUBPIXELS } from '../compiler/render/records.ts';
import type { Attachments } from './attachments.ts';
import type { DrawState } from './draws.ts';

export class View {
  readonly state: DrawState;
  /** The pixels that may be drawn: those in the scissor whose centres are in the viewport. */
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  /** As {@link DRAW} lays it out. */
  readonly floats = new Float32Array(DRAW.size);
  readonly words = new Int32Array(this.floats.buffer);

  constructor(state: DrawState, attachments: Attachments) {
    const { scissor } = state;
    const { x, y, width, height, minDepth, maxDepth } = state.viewport;
    this.state = state;
    this.left = Math.max(scissor.x, Math.ceil(x - 0.5)) | 0;
    this.top = Math.max(scissor.y, Math.ceil(y - 0.5)) | 0;
    this.right = Math.min(scissor.x + scissor.width, Math.ceil(x + width - 0.5), attachments.width) | 0;
    this.bottom = Math.min(scissor.y + scissor.height, Math.ceil(y + height - 0.5), attachments.height) | 0;
    this.#mapAxis(0, x + width / 2, width / 2);
    this.#mapAxis(1, y + height / 2, -height / 2);
    this.floats[DRAW.minDepth] = minDepth;
    this.floats[DRAW.maxDepth] = maxDepth;
    this.floats.set(state.blendConstant, DRAW.blendConstant);
    this.words[DRAW.stencilReference] = state.stencilReference;
    this.words[DRAW.width] = attachments.width;
  }

  get isEmpty(): boolean {
    return this.left >= this.right || this.top >= this.bottom;
  }

  #mapAxis(axis: number, centre: number, scale: number): void {
    const { floats } = this;
    floats[DRAW.scale + axis] = scale * SUBPIXELS;
    floats[DRAW.offset + axis] = centre * SUBPIXELS;
    floats[DRAW.guardBand + 2 * axis] = (GUARD_BAND.least - centre) / scale;
    floats[DRAW.guardBand + 2 * axis + 1] = (GUARD_BAND.greatest - centre) / scale;
  }
}
