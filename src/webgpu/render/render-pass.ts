import type { Attachments, Draw, DrawRun, DrawState, Rectangle, Viewport } from '../../raster/index.ts';
import { plainState, runRenderPass } from '../../raster/index.ts';
import { heap } from '../../runtime/index.ts';
import { refuse } from '../errors.ts';
import { checkLimit } from '../limits.ts';
import type { Invalid } from '../objects.ts';
import { usable } from '../objects.ts';
import type { PassSpan } from '../pass-span.ts';
import type { QuerySet, TimestampWrites } from '../query-set.ts';
import type { ColorDescriptor, DepthStencilDescriptor } from './attachment-descriptors.ts';
import { checkAttachments } from './attachments.ts';
import { OcclusionQueries } from './occlusion.ts';
import type { RenderBundle } from './render-bundle.ts';
import { RenderEncoder } from './render-commands.ts';
import { checkFits } from './target-layout.ts';

export interface PassDescriptor {
  readonly colors: readonly (ColorDescriptor | undefined)[];
  readonly depthStencil: DepthStencilDescriptor | undefined;
  readonly occlusionQuerySet: QuerySet | Invalid | undefined;
  readonly timestamps: TimestampWrites<QuerySet | Invalid> | undefined;
  readonly maxDrawCount: number;
}

/** What a pass is left with if its descriptor is refused. */
const NO_ATTACHMENTS: Attachments = { width: 0, height: 0, colors: [], depth: undefined, stencil: undefined };

export class RenderPass extends RenderEncoder {
  readonly span: PassSpan;
  readonly #runs: DrawRun[] = [];
  #attachments = NO_ATTACHMENTS;
  #state = plainState(NO_ATTACHMENTS);
  #queries: OcclusionQueries | undefined;
  #maxDrawCount = 0;

  constructor(span: PassSpan, label: string) {
    super(span.device, 'render pass', label, span.recording);
    this.span = span;
  }

  begin({ colors, depthStencil, occlusionQuerySet, timestamps, maxDrawCount }: PassDescriptor): void {
    const { attachments, targets } = checkAttachments(this.device, colors, depthStencil, this.scope);
    this.recording.resources.push(this.scope);
    this.targets = targets;
    this.#attachments = attachments;
    this.#state = plainState(attachments);
    this.#maxDrawCount = maxDrawCount;
    if (timestamps) this.span.startTiming(timestamps);
    if (!occlusionQuerySet) return;
    const querySet = usable(occlusionQuerySet, this.device);
    this.#queries = new OcclusionQueries(querySet);
    this.recording.resources.push(querySet);
  }

  setViewport(viewport: Viewport): void {
    const { x, y, width, height, minDepth, maxDepth } = viewport;
    const { limits } = this.device;
    const reach = 2 * limits.maxTextureDimension2D;
    if (width < 0 || height < 0) refuse(`the viewport's size, ${width} by ${height}, is negative`);
    checkLimit(limits, 'maxTextureDimension2D', 'a side of the viewport', Math.max(width, height));
    if (Math.min(x, y) < -reach || Math.max(x + width, y + height) > reach - 1)
      refuse(`the viewport must lie between ${-reach} and ${reach - 1}`);
    if (minDepth < 0 || minDepth > maxDepth || maxDepth > 1)
      refuse(`the viewport's depths, ${minDepth} and ${maxDepth}, must be in order and between 0 and 1`);
    this.change({ viewport });
  }

  setScissor(scissor: Rectangle): void {
    const { width, height } = this.#attachments;
    if (scissor.x + scissor.width > width || scissor.y + scissor.height > height)
      refuse(`the scissor rectangle does not fit in the attachments, which are ${width} by ${height}`);
    this.change({ scissor });
  }

  change(changes: Partial<DrawState>): void {
    this.#endRun();
    this.#state = { ...this.#state, ...changes };
  }

  beginOcclusionQuery(index: number): void {
    const queries = this.#queries ?? refuse('the pass has no occlusionQuerySet');
    if (this.#state.occlusion) refuse('an occlusion query has not ended');
    this.change({ occlusion: queries.begin(index) });
  }

  endOcclusionQuery(): void {
    if (!this.#state.occlusion) refuse('no occlusion query has begun');
    this.change({ occlusion: undefined });
  }

  executeBundles(bundles: readonly RenderBundle[]): void {
    this.#endRun();
    this.forgetBindings();
    for (const bundle of bundles) {
      const { draws } = bundle;
      checkFits(bundle, this);
      this.scope.merge(bundle.scope);
      this.drawCount += draws.length;
      this.#runs.push({ state: this.#state, draws });
    }
  }

  protected override conclude(): void {
    super.conclude();
    if (this.#state.occlusion) refuse('an occlusion query has not ended');
    if (this.drawCount > this.#maxDrawCount)
      refuse(`there are ${this.drawCount} draws, and maxDrawCount is ${this.#maxDrawCount}`);
    this.#endRun();
    const queries = this.#queries;
    this.recording.commands.push((signal) => this.#run(signal));
    if (queries) this.recording.commands.push(() => queries.writeResults());
  }

  #endRun(): void {
    if (this.draws.length === 0) return;
    this.#runs.push({ state: this.#state, draws: this.draws });
    this.draws = [];
  }

  #run(signal: AbortSignal): Promise<void> | undefined {
    const { features, settings, findings } = this.device;
    const runs = features.has('indirect-first-instance') ? this.#runs : this.#runs.map(withoutIndirectFirstInstance);
    return runRenderPass(
      {
        attachments: this.#attachments,
        runs,
        onFindings: findings?.listenerFor(this),
        onAssertion: findings?.assertionListenerFor(this),
      },
      settings,
      signal,
    );
  }
}

/** A pass cannot write its own indirect buffers, so they can be read before its first draw. */
function withoutIndirectFirstInstance({ state, draws }: DrawRun): DrawRun {
  return { state, draws: draws.filter((draw) => !hasIndirectFirstInstance(draw)) };
}

/** `firstInstance` is the last word in both layouts. */
function hasIndirectFirstInstance({ indirect }: Draw): boolean {
  return indirect !== undefined && heap.words[(indirect.address + indirect.byteLength) / 4 - 1] !== 0;
}
