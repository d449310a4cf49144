/**
 * Runs a render pass, a batch at a time: shade the vertices, bin the primitives, draw the tiles. A thread takes a
 * tile through its clears, all the batch's draws and its resolves, so the tile stays in that thread's cache. Only the
 * calling thread bins, so it does that while the others draw the batch before.
 */
import { abortError } from '../runtime/request.ts';
import { Sequence } from '../runtime/sequence.ts';
import type { Settings } from '../runtime/settings.ts';
import type { Steps } from '../runtime/steps.ts';
import { inTurn, runSteps } from '../runtime/steps.ts';
import type { ArenaMaker } from './arena.ts';
import { Arena } from './arena.ts';
import type { TileJob } from './attachments.ts';
import { jobsAfterDraws, jobsBeforeDraws } from './attachments.ts';
import { Batcher } from './batch.ts';
import type { Bins } from './bins.ts';
import { Drawing } from './drawing.ts';
import type { RenderPass } from './draws.ts';
import { fineMeshesFor } from './fine-meshes.ts';

/** Loads, draws, resolves and stores. Gives `undefined` if that is done already, and otherwise a promise. */
export function runRenderPass(pass: RenderPass, settings: Settings, signal: AbortSignal): Promise<void> | undefined {
  return runSteps(withArenas((makeArena) => drawPass(pass, settings, signal, makeArena)));
}

function* withArenas(steps: (makeArena: ArenaMaker) => Steps): Steps {
  const arenas: Arena[] = [];
  try {
    yield* steps((size) => arenas[arenas.push(new Arena(size)) - 1]);
  } finally {
    for (const arena of arenas) arena.free();
  }
}

function* drawPass(pass: RenderPass, settings: Settings, signal: AbortSignal, makeArena: ArenaMaker): Steps {
  const { attachments, onFindings, onAssertion, onPrint } = pass;
  const listeners = { onFindings, onAssertion, onPrint };
  const batcher = new Batcher(pass, makeArena);
  const [shading, tiles] = [new Sequence(settings, listeners), new Sequence(settings, listeners)];
  const makeDrawing = () => new Drawing(attachments, batcher.corners, makeArena);
  let drawing = makeDrawing();
  let previous: Drawing | undefined;
  addJobs(tiles, jobsBeforeDraws(attachments, settings), drawing.bins);
  for (;;) {
    yield* shadeBatch(batcher, drawing, shading, settings, signal);
    const bin = drawing.bin.bind(drawing);
    yield previous ? tiles.run(signal, bin) : inTurn(bin);
    previous?.countSamples();
    drawing.addTo(tiles);
    while (!drawing.isBinned) {
      yield tiles.run(signal);
      drawing.countSamples();
      yield inTurn(bin);
      drawing.addTo(tiles);
    }
    if (batcher.isDone) break;
    [previous, drawing] = [drawing, previous ?? makeDrawing()];
  }
  addJobs(tiles, jobsAfterDraws(attachments, settings), drawing.bins);
  yield tiles.run(signal);
  drawing.countSamples();
}

/** Gives the drawing the next batch, with its vertices shaded and its fine meshes set up. */
function* shadeBatch(
  batcher: Batcher,
  drawing: Drawing,
  sequence: Sequence,
  settings: Settings,
  signal: AbortSignal,
): Steps {
  if (signal.aborted) throw abortError(signal);
  yield inTurn(() => drawing.start(batcher.next(drawing.vertices, sequence)));
  yield sequence.run(signal);
  drawing.bins.startBatch(() => fineMeshesFor(settings).prepare(drawing, batcher.corners, sequence));
  yield sequence.run(signal);
}

function addJobs(tiles: Sequence, jobs: readonly TileJob[], { columns, rows }: Bins): void {
  for (const { kernel, bindings } of jobs) {
    tiles.begin(kernel, bindings, [columns, rows, 1], true);
    for (let tile = 0; tile < columns * rows; tile++) tiles.assign(tile, 1, 1);
  }
}
