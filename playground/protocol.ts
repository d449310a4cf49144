/** What the page asks of a worker, and what it is told. */
import type { EntryPointReport, Severity, TargetName } from '../src/api/index.ts';
import type { ScalarName } from '../src/ir/types.ts';

/** A source, and how to run it. */
export interface Sketch {
  readonly source: string;
  /** By default, the first that there is. */
  readonly entry?: string | undefined;
  /** By a field's key. One that is missing or blank has its default. */
  readonly values: Readonly<Record<string, string | undefined>>;
  readonly sanitize: boolean;
}

/** `from` and `to` are offsets in the source, where the place is known. */
export interface Problem {
  readonly severity: Severity;
  readonly message: string;
  readonly from?: number;
  readonly to?: number;
}

/** Something that a run needs: its size, an override, a binding or a parameter. */
export interface Field {
  readonly key: string;
  readonly label: string;
  readonly hint: string;
  /** Blank where the shader has a default of its own. */
  readonly fallback: string;
}

export interface Entry {
  readonly name: string;
  readonly kind: 'kernel' | 'fragment shader' | 'function';
}

export interface Analysis {
  readonly problems: readonly Problem[];
  /** Absent where the source cannot be read. */
  readonly form?: {
    readonly entries: readonly Entry[];
    readonly entry: string | undefined;
    readonly fields: readonly Field[];
  };
  /** Only for a kernel. */
  readonly explanation?: EntryPointReport | undefined;
}

export type ListingName = TargetName | 'ir' | 'simd';

export interface Listing {
  readonly text: string;
  /** Where the text only stands for a binary. */
  readonly bytes?: Uint8Array;
}

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** Opaque RGBA. */
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
  /** Otherwise its greys run from the least value to the greatest. */
  readonly hasColors: boolean;
}

export interface Output {
  readonly name: string;
  readonly rowCount: number;
  readonly columns: readonly { readonly name: string; readonly type: ScalarName; readonly values: Float64Array }[];
  readonly picture: Picture | undefined;
}

export interface Timing {
  /** In milliseconds, with compiling. */
  readonly first: number;
  /** Those of the runs after it, of which a slow or a sanitised shader has none. */
  readonly later: readonly number[];
  readonly threads: number;
}

export interface Outcome {
  /** Absent where the run failed. */
  readonly timing?: Timing;
  readonly outputs: readonly Output[];
  readonly printed: string;
  /** What the sanitiser found, or why the run failed. */
  readonly problems: readonly Problem[];
}

export interface Services {
  readonly analyse: (sketch: Sketch) => Promise<Analysis>;
  readonly list: (sketch: Sketch, name: ListingName) => Promise<Listing>;
  readonly run: (sketch: Sketch) => Promise<Outcome>;
}

export interface Question {
  readonly id: number;
  readonly service: keyof Services;
  readonly parameters: readonly unknown[];
}

export type Answer = { readonly id: number } & ({ readonly result: unknown } | { readonly failure: string });
