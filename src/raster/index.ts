/** Drawing as the doors see it: pipelines, and passes of draws. */
export type {
  Blend,
  BlendComponent,
  ColorTarget,
  OutputState,
  StencilFace,
  StencilState,
} from '../builtins/output/state.ts';
export type { Attachment, Attachments } from './attachments.ts';
export type {
  Draw,
  DrawRun,
  DrawState,
  IndexBuffer,
  OcclusionCounter,
  Rectangle,
  RenderPass,
  Viewport,
} from './draws.ts';
export { runRenderPass } from './pass.ts';
export type { RenderPipelineDescription } from './pipeline.ts';
export { RenderPipeline } from './pipeline.ts';
export { PLAIN_DRAW, plainState } from './plain.ts';
