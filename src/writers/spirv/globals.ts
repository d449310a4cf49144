/** What all of a module's functions refer to. */
import type { StageVariable } from '../../ir/module.ts';
import type { Func, Value } from '../../ir/nodes.ts';
import type { SharedMemory } from '../../ir/ops/execution.ts';
import type { Handle } from '../../ir/types.ts';
import { Assembly } from './assembly.ts';
import { Constants } from './constants.ts';
import type { StorageClass } from './types.ts';
import { Types } from './types.ts';

/** What a pointer or a handle stands for. Its access chain is only written where it is used, in one piece. */
export interface Place {
  readonly storage: StorageClass;
  /** A variable or a parameter. */
  readonly base: number;
  readonly indices: readonly number[];
  /** In a buffer: the type of its block, and how many of the indices lead there. */
  readonly block?: { readonly type: number; readonly depth: number } | undefined;
  /** A texture or a sampler as it was declared, however the code has come to view it. */
  readonly handle?: Handle | undefined;
  /** The sampler that the code has combined with a texture. */
  readonly sampler?: Place | undefined;
}

export class Globals {
  readonly assembly = new Assembly();
  readonly types: Types = new Types(this.assembly, (value) => this.constants.of(value));
  readonly constants: Constants = new Constants(this.assembly, this.types);
  readonly variables = new Map<Value, Place>();
  readonly stageVariables = new Map<StageVariable, Place>();
  readonly functions = new Map<Func, number>();
  /** The memories that some barrier orders. */
  readonly ordered = new Set<SharedMemory>();
  readonly forbidsFusing: boolean;

  constructor(forbidsFusing: boolean) {
    this.forbidsFusing = forbidsFusing;
  }
}
