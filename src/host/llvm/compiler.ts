/** From LLVM IR to an object file. */
import type { Api, Pointer } from './api.ts';
import type { Processor } from './processor.ts';

export type Effort = 'quick' | 'full';

/** Heddle has optimised the code already. What is left is to put cells in registers, and to tidy up branches. */
const PASSES: Record<Effort, string> = {
  quick: 'function(mem2reg)',
  full: 'function(mem2reg,early-cse,simplifycfg,loop-mssa(loop-rotate,simple-loop-unswitch),simplifycfg)',
};

/** Values of LLVM's enumerations. */
const CODE_LEVEL: Record<Effort, number> = { quick: 0, full: 2 };
const POSITION_INDEPENDENT = 2;
const SMALL_CODE_MODEL = 3;
const OBJECT_FILE = 1;
const RETURN_STATUS = 2;

interface Machine {
  readonly handle: Pointer;
  readonly layout: Pointer;
  readonly passOptions: Pointer;
}

export class Compiler {
  private readonly api: Api;
  private readonly triple: string;
  private readonly processor: Processor;
  private readonly machines: Partial<Record<Effort, Machine>> = {};

  constructor(api: Api, triple: string, processor: Processor) {
    this.api = api;
    this.triple = triple;
    this.processor = processor;
  }

  compile(text: string, effort: Effort): Uint8Array {
    const { api } = this;
    const machine = (this.machines[effort] ??= this.createMachine(effort));
    // A context keeps every constant and type that it has seen, so each module has its own, and is freed with it.
    const context = api.call('ContextCreate');
    try {
      const module = this.parse(context, text);
      api.call('SetTarget', module, this.triple);
      api.call('SetModuleDataLayout', module, machine.layout);
      api.checkError('optimise', api.call('RunPasses', module, PASSES[effort], machine.handle, machine.passOptions));
      const object = new BigUint64Array(1);
      api.checkStatus('generate code', (message) =>
        api.call('TargetMachineEmitToMemoryBuffer', machine.handle, module, OBJECT_FILE, message, object),
      );
      return api.takeBuffer(object[0]);
    } finally {
      api.call('ContextDispose', context);
    }
  }

  /** Verifies too, since an invalid module would end the process later on. */
  private parse(context: Pointer, text: string): Pointer {
    const { api } = this;
    const source = api.newBuffer(new TextEncoder().encode(text));
    const module = new BigUint64Array(1);
    api.checkStatus('parse', (message) => api.call('ParseIRInContext', context, source, module, message));
    api.checkStatus('verify', (message) => api.call('VerifyModule', module[0], RETURN_STATUS, message));
    return module[0];
  }

  private createMachine(effort: Effort): Machine {
    const { api, triple } = this;
    const { name, features } = this.processor;
    const target = new BigUint64Array(1);
    api.checkStatus('find its target', (message) => api.call('GetTargetFromTriple', triple, target, message));
    const options = [CODE_LEVEL[effort], POSITION_INDEPENDENT, SMALL_CODE_MODEL];
    const handle = api.call('CreateTargetMachine', target[0], triple, name, features, ...options);
    return {
      handle,
      layout: api.call('CreateTargetDataLayout', handle),
      passOptions: api.call('CreatePassBuilderOptions'),
    };
  }
}
