/** Reads a module's instructions: first its declarations, then its functions. */
import { checkLimit } from '../../base/limits.ts';
import { UniqueNames } from '../../base/unique-names.ts';
import type { Module } from '../../ir/module.ts';
import type { Constant, Literal, Override } from '../../ir/values.ts';
import { Annotations } from './annotations.ts';
import type { Instruction } from './binary.ts';
import type { FunctionSource } from './call-graph.ts';
import { calleesFirst, splitFunctions } from './call-graph.ts';
import { isVulkanMemoryModel } from './capabilities.ts';
import type { Specialisation } from './constants.ts';
import { Constants } from './constants.ts';
import type { Dialect, Globals } from './definitions.ts';
import { Scope } from './definitions.ts';
import { readEntryPoint } from './entry-points.ts';
import { readFunction } from './functions.ts';
import { isDebugPrintf } from './instructions/debug-printf.ts';
import { readKernel } from './kernel/entry-point.ts';
import { resolveRunOverrides } from './kernel/run-overrides.ts';
import { SourceTypes } from './kernel/source-types.ts';
import { kernelSource } from './kernel/sources.ts';
import { markUnwrittenStructs } from './kernel/unwritten-structs.ts';
import { WorkItems } from './kernel/work-items.ts';
import { Types } from './types.ts';
import { Variables } from './variables.ts';

/** They say nothing that changes what the module does, or have been dealt with. */
const PASSED_OVER =
  /^(Capability|MemoryModel|Extension|SourceExtension|ModuleProcessed|TypeForwardPointer|DecorationGroup|DecorateId|(Member)?DecorateString)$/;

/** Sets of instructions that only describe the module. */
const DESCRIPTIVE_SETS = /^(NonSemantic\..*|OpenCL\.DebugInfo\.100|DebugInfo|SPIRV\.debug)$/;

class ModuleReader {
  readonly #instructions: readonly Instruction[];
  readonly #dialect: Dialect;
  readonly #globals: Globals;
  readonly #constants: Constants;
  readonly #variables: Variables;
  readonly #sourceTypes: SourceTypes;
  readonly #entryPoints: Instruction[] = [];
  readonly #modes: Instruction[] = [];

  constructor(instructions: readonly Instruction[], dialect: Dialect, given: Specialisation) {
    const annotations = new Annotations();
    this.#instructions = instructions;
    this.#dialect = dialect;
    this.#globals = {
      ...dialect,
      annotations,
      types: new Types(annotations, (instruction, index) => this.#constants.lengthAt(instruction, index)),
      scope: new Scope(),
      instructionSets: new Map(),
      strings: new Map(),
      variableIds: new Map(),
      interfaces: new Map(),
      workItems: new WorkItems(),
      functions: new Map(),
      addressed: new Map(),
      imageUses: new Map(),
      cpuOnly: undefined,
      prints: false,
      hasLongAtomics: false,
      emitted: 0,
    };
    this.#constants = new Constants(this.#globals, given);
    this.#variables = new Variables(this.#globals);
    this.#sourceTypes = new SourceTypes(this.#globals);
  }

  read(canResize: boolean): Module {
    const [globals, constants, variables] = [this.#globals, this.#constants, this.#variables.all];
    const sources = splitFunctions(this.#readDeclarations());
    sources.forEach(({ header }, id) => globals.scope.define(header, id));
    checkLimit('number of entry points', this.#entryPoints.length, this.#entryPoints.at(-1));
    this.#readFunctions(sources);
    const context = { globals, constants, variables, sources, modes: this.#modes };
    const entryPoints = this.#entryPoints.map((instruction) =>
      globals.isKernel ? readKernel(instruction, context, this.#sourceTypes) : readEntryPoint(instruction, context),
    );
    const used = entryPoints.flatMap((entryPoint) => entryPoint.variables);
    if (globals.hasLongAtomics) for (const variable of used) if (variable.writable) variable.alignment = 8;
    // That model asks for coherence access by access.
    if (this.#instructions.some(isVulkanMemoryModel))
      for (const variable of variables)
        if (variable.bindingPoint && variable.writable) variable.coherence ??= 'coherent';
    const [instructions, dialect] = [this.#instructions, this.#dialect];
    const resize: Module['resize'] = (given) => new ModuleReader(instructions, dialect, bySpecId(given)).read(false);
    return {
      functions: [...globals.functions.values(), ...entryPoints.map(({ func }) => func)],
      variables: [...new Set([...variables, ...used])],
      overrides: [...constants.declared.values()],
      entryPoints,
      addressType: globals.types.address,
      // C allows fusing only within an expression, and there clang has already made a `mad`.
      forbidsFusing: globals.isKernel ? !globals.relaxedMath : globals.annotations.isUsed('NoContraction'),
      cpuOnly: globals.cpuOnly,
      prints: globals.prints,
      declarationOf: this.#sourceTypes.declarations(),
      definitionOf: (override) => constants.definitions.get(override),
      settledOverrides: [...constants.lengths.keys(), ...constants.shared],
      resolveOverrides: (entryPoint, given) =>
        new Map([...resolveOverrides(constants, given), ...resolveRunOverrides(entryPoint, given)]),
      ...(canResize && constants.lengths.size > 0 && { resize }),
    };
  }

  #readFunctions(sources: ReadonlyMap<number, FunctionSource>): void {
    const globals = this.#globals;
    const entryIds = new Set(this.#entryPoints.map((instruction) => instruction.word(1)));
    const names = new UniqueNames();
    for (const instruction of this.#entryPoints) {
      names.take(instruction.string(2));
      if (globals.isKernel) markUnwrittenStructs(kernelSource(instruction, sources), globals.annotations);
    }
    for (const source of calleesFirst(sources, (id) => this.#nameOf(id))) {
      // A kernel may call an entry point, and a function of its library that the module only declares.
      if (globals.isKernel ? source.body.length === 1 : entryIds.has(source.id)) continue;
      globals.functions.set(source.id, readFunction(globals, source, names.take(this.#nameOf(source.id))));
    }
  }

  /** glslang appends the types of the parameters, as in `square(f1;`. */
  #nameOf(func: number): string {
    const { name, linkName } = this.#globals.annotations.of(func);
    return name?.split('(')[0] || linkName || `function${func}`;
  }

  /** Gives the instructions of the functions. */
  #readDeclarations(): Instruction[] {
    const rest: Instruction[] = [];
    for (const instruction of this.#readDescriptions()) {
      this.#globals.types.observe(instruction);
      if (rest.length > 0 || instruction.name === 'Function') rest.push(instruction);
      else if (!this.#globals.annotations.read(instruction)) this.#declare(instruction);
    }
    return rest;
  }

  /** They name variables that come before them, so they are read first. Gives the other instructions. */
  #readDescriptions(): Instruction[] {
    const rest: Instruction[] = [];
    for (const instruction of this.#instructions) {
      if (instruction.name === 'String') this.#globals.strings.set(instruction.word(0), instruction);
      if (instruction.name === 'ExtInstImport') this.#import(instruction);
      else if (this.#isDescription(instruction)) this.#sourceTypes.note(instruction);
      else rest.push(instruction);
    }
    this.#sourceTypes.restoreNames();
    return rest;
  }

  #isDescription(instruction: Instruction): boolean {
    if (instruction.name !== 'ExtInst') return instruction.name === 'String';
    if (isDebugPrintf(this.#globals, instruction)) return false;
    return DESCRIPTIVE_SETS.test(this.#globals.instructionSets.get(instruction.word(2)) ?? '');
  }

  #declare(instruction: Instruction): void {
    const { name } = instruction;
    if (PASSED_OVER.test(name)) return;
    if (name.startsWith('Type')) {
      this.#globals.scope.define(instruction, instruction.word(0));
      this.#globals.types.declare(instruction);
    } else if (/^(Constant|SpecConstant|Undef)/.test(name)) this.#constants.declare(instruction);
    else if (name === 'Variable') this.#variables.declare(instruction);
    else if (name === 'EntryPoint') this.#entryPoints.push(instruction);
    else if (name.startsWith('ExecutionMode')) this.#modes.push(instruction);
    else instruction.fail('this cannot stand outside a function');
  }

  #import(instruction: Instruction): void {
    const set = instruction.string(1);
    const standard = this.#globals.isKernel ? 'OpenCL.std' : 'GLSL.std.450';
    if (set !== standard && !DESCRIPTIVE_SETS.test(set)) instruction.refuse(`the extension ${set}`);
    this.#globals.scope.define(instruction, instruction.word(0));
    this.#globals.instructionSets.set(instruction.word(0), set);
  }
}

function bySpecId(given: ReadonlyMap<Override, Constant>): Specialisation {
  return new Map([...given].map(([{ declaration }, value]) => [Number(declaration?.id), value]));
}

function resolveOverrides(constants: Constants, given: ReadonlyMap<Override, Constant>): Map<Override, Literal> {
  const resolved = constants.resolve(bySpecId(given));
  constants.lengths.forEach((length, override) => {
    if ((resolved.get(override) as Constant).bits !== length.bits)
      throw new Error(`'${override.name}' is the length of an array, so the module must be resized first`);
  });
  return resolved;
}

export function readModule(instructions: readonly Instruction[], dialect: Dialect): Module {
  return new ModuleReader(instructions, dialect, new Map()).read(true);
}
