import { HeddleError } from '../base/diagnostics.ts';
import type { FindingsListener } from '../base/findings.ts';
import { FindingsLog } from '../base/findings-log.ts';
import type { MappedFunction } from '../compiler/map-function.ts';
import { MOST_INVOCATIONS_ALONG_AXIS } from '../ir/module.ts';
import { u32 } from '../ir/types.ts';
import type { Settings } from '../runtime/index.ts';
import type { PrintListener } from '../runtime/request.ts';
import type { PlainValue } from '../values/index.ts';
import { checkControls, checkListener, checkOptions, invalidArgument, isCount } from './arguments.ts';
import type { Bindings, BindingValue } from './bindings.ts';
import { arraysOf } from './bindings.ts';
import { Caller } from './caller.ts';
import { checkAttached, readColumn } from './map/columns.ts';
import { Mapper } from './map/mapper.ts';
import type { MapOutput, MapResult } from './map/operands.ts';
import { Operands } from './map/operands.ts';
import type { IndexRange } from './map/selection.ts';
import { isIndexList, readMask, select } from './map/selection.ts';
import { inOrder } from './ordering.ts';
import { Signature } from './signature.ts';

/** Keyed by the parameters' names. */
export type Inputs = Readonly<Record<string, BindingValue | undefined>>;

export interface CallOptions {
  /** The module's own variables that the function uses. */
  readonly bindings?: Bindings | undefined;
  /** Takes what the sanitiser found, if anything. Without it, that is thrown as a `FindingsError`. */
  readonly onFindings?: FindingsListener | undefined;
  /** Takes what the function printed, if anything. By default that goes to standard output. */
  readonly onPrint?: PrintListener | undefined;
}

export interface MapOptions extends CallOptions {
  /** The only elements to compute and write. A list may be in any order, and may repeat. */
  readonly indices?: Uint32Array | IndexRange | undefined;
  /** Where the results go. It may be one of the inputs. */
  readonly out?: MapOutput | undefined;
  /** How many elements there are, where no array shows it. */
  readonly count?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Told now and then how many of the selected elements have been computed, and always when all have. */
  readonly onProgress?: ((finished: number, total: number) => void) | undefined;
}

const CALL_OPTIONS = ['bindings', 'onFindings', 'onPrint'];
const MAP_OPTIONS = ['indices', 'out', 'count', 'bindings', 'signal', 'onProgress', 'onFindings', 'onPrint'];

/**
 * A shader's function, ready to run. It gives its result or, if it writes through pointers, an object with `result`
 * and each of those by name.
 */
export class ShaderFunction {
  readonly name: string;
  readonly #mapped: MappedFunction;
  readonly #settings: Settings;
  readonly #signature: Signature;
  readonly #mapper: Mapper;
  #caller: Caller | undefined;

  /** @internal */
  constructor(mapped: MappedFunction, settings: Settings) {
    this.name = mapped.func.name;
    this.#mapped = mapped;
    this.#settings = settings;
    this.#signature = new Signature(mapped);
    this.#mapper = new Mapper(mapped, settings);
  }

  /** Runs it once, on this thread. Nothing can stop it before it ends. */
  call(inputs: Inputs = {}, options?: CallOptions): PlainValue | undefined {
    if (options !== undefined) checkOptions(options, 'call', CALL_OPTIONS);
    const log = this.#logFor(options);
    const values = this.#signature.read(inputs);
    const shared = this.#signature.bind(inputs, options?.bindings);
    const onPrint = options?.onPrint;
    checkListener('onPrint', onPrint);
    const listeners = (log ?? onPrint) && { onFindings: log?.add, onPrint };
    const result = (this.#caller ??= new Caller(this.#mapped, this.#settings)).call(values, shared, listeners);
    log?.deliver(options?.onFindings);
    return result;
  }

  /** Runs it for each element. The arrays must be left alone until the promise settles. */
  async map(inputs: Inputs = {}, options: MapOptions = {}): Promise<MapResult | undefined> {
    checkOptions(options, 'map', MAP_OPTIONS);
    checkControls(options);
    const log = this.#logFor(options);
    const { out, count, signal, onProgress, onPrint } = options;
    checkListener('onPrint', onPrint);
    if (count !== undefined && !isCount(count)) throw invalidArgument("the option 'count'", 'a whole number', count);
    const mask = readMask(options.indices);
    const operands = new Operands(this.#mapped, this.#signature.read(inputs), out);
    const shared = this.#signature.bind(inputs, options.bindings);
    const length = operands.length(count) ?? (isIndexList(mask) ? undefined : mask.end) ?? 1;
    if (length > MOST_INVOCATIONS_ALONG_AXIS)
      throw new HeddleError(
        'limit-exceeded',
        `${length} elements are more than the limit, ${MOST_INVOCATIONS_ALONG_AXIS}`,
      );
    const { outputs, result } = operands.completeOutputs(length);
    const request = { operands: operands.all, inputs: operands.inputs, outputs, shared, signal, onProgress, onPrint };
    const lists = isIndexList(mask) ? [readColumn('indices', u32, mask, false)] : [];
    const columns = [...operands.given, ...lists];
    // An earlier run may still be writing the indices, so they are read only when it is this one's turn.
    await inOrder([...columns, ...arraysOf(shared)], signal, () => {
      columns.forEach(checkAttached);
      return this.#mapper.run(request, select(mask, length), log?.add);
    });
    log?.deliver(options.onFindings);
    return result;
  }

  #logFor(options: CallOptions | undefined): FindingsLog | undefined {
    checkListener('onFindings', options?.onFindings);
    return this.#settings.sanitize ? new FindingsLog() : undefined;
  }
}
