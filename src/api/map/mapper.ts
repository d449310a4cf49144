/** Runs a function over arrays. It keeps a kernel for each way in which they have been laid out. */
import type { Finding, FindingSide, FindingsListener } from '../../base/findings.ts';
import { Recent } from '../../base/recent.ts';
import type { MappedFunction } from '../../compiler/map-function.ts';
import type { MapShape, Wiring } from '../../compiler/map-pipeline.ts';
import { ELEMENTS_IN_GROUP, keyOfShape, mapPipeline, workgroupsFor } from '../../compiler/map-pipeline.ts';
import type { Settings } from '../../runtime/index.ts';
import { abortError, RunnableKernel } from '../../runtime/index.ts';
import type { PrintListener } from '../../runtime/request.ts';
import type { Bound } from '../bindings.ts';
import { arraysOf, resourceOf } from '../bindings.ts';
import { conflicts, MapBuffers } from './buffers.ts';
import type { Claim } from './buffers.ts';
import type { Operand } from './operands.ts';
import type { Selection } from './selection.ts';

export interface MapRequest {
  readonly operands: readonly Operand[];
  readonly inputs: readonly Wiring[];
  readonly outputs: readonly Wiring[];
  readonly shared: readonly Bound[];
  readonly signal: AbortSignal | undefined;
  readonly onProgress: ((finished: number, total: number) => void) | undefined;
  readonly onPrint: PrintListener | undefined;
}

/** A program that keeps changing its strides should not keep all their code. */
const MOST_KERNELS = 32;

export class Mapper {
  readonly #mapped: MappedFunction;
  readonly #settings: Settings;
  /** Whether plain arrays may be copied. Native code uses them in place, if it is sure to end soon. */
  readonly #copies: boolean;
  readonly #kernels = new Recent<RunnableKernel>(MOST_KERNELS);

  constructor(mapped: MappedFunction, settings: Settings) {
    this.#mapped = mapped;
    this.#settings = settings;
    this.#copies = settings.backend === 'wasm' || settings.backend === 'gpu' || mapped.hasLoops;
  }

  async run(request: MapRequest, selected: Selection, onFindings?: FindingsListener): Promise<void> {
    const { operands, inputs, outputs, shared, signal, onProgress, onPrint } = request;
    if (signal?.aborted) throw abortError(signal);
    if (selected.count === 0) return onProgress?.(0, 0);
    const claims = arraysOf(shared);
    const selection = withSafeList(selected, [...operands.filter((operand) => operand.kind === 'column'), ...claims]);
    const { count, first, list } = selection;
    const kind = list ? 'list' : 'range';
    const buffers = new MapBuffers(selection);
    try {
      const fields = buffers.place(operands, claims, this.#copies);
      const kernel = this.#kernelFor({ selection: kind, inputs, outputs, fields, buffers: buffers.shapes });
      const own = [Uint32Array.of(count, first), ...(list ? [list] : [])].map(bytesOf);
      const running = kernel.dispatch({
        bindings: [...buffers.bindings, ...own, ...shared.map(resourceOf)],
        workgroups: workgroupsFor(kind, count),
        overwritten: buffers.overwritten,
        signal,
        onPrint,
        onProgress: onProgress && ((groups) => onProgress(Math.min(groups * ELEMENTS_IN_GROUP, count), count)),
        onFindings: onFindings && ((findings) => onFindings(findings.map((each) => withElements(each, selection)))),
      });
      if (running) await running;
      buffers.writeBack();
    } finally {
      buffers.free();
    }
  }

  #kernelFor(shape: MapShape): RunnableKernel {
    const make = () => new RunnableKernel(mapPipeline(this.#mapped, shape), this.#settings);
    return this.#kernels.get(keyOfShape(shape), make);
  }
}

function withElements(finding: Finding, { first, list }: Selection): Finding {
  const elementOf = ({ invocation: [x, y] }: FindingSide) => (list ? list[y * ELEMENTS_IN_GROUP + x] : first + x);
  const other = finding.other && { other: { ...finding.other, element: elementOf(finding.other) } };
  return { ...finding, element: elementOf(finding), ...other };
}

function bytesOf({ buffer, byteOffset, byteLength }: Uint32Array): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** The list is read to the very end, so it is copied if the run could change it. */
function withSafeList(selection: Selection, claims: readonly Claim[]): Selection {
  const { list } = selection;
  if (!list) return selection;
  const own = { bytes: bytesOf(list), writes: false };
  return claims.some((claim) => conflicts(claim, own)) ? { ...selection, list: list.slice() } : selection;
}
