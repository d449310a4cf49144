/** Reads a module's instructions: first its declarations, then its functions. */
import type { Module } from '../../ir/module.ts';
import type { Constant, Literal, Override } from '../../ir/values.ts';
import { Annotations, UniqueNames } from './annotations.ts';
import type { Instruction } from './binary.ts';
import { calleesFirst, splitFunctions } from './call-graph.ts';
import type { Specialisation } from './constants.ts';
import { Constants } from './constants.ts';
import type { Dialect, Globals } from './definitions.ts';
import { Scope } from './definitions.ts';
import { readEntryPoint } from './entry-points.ts';
import { readFunction } from './functions.ts';
import { isNonSemantic } from './instructions/index.ts';
import { Types } from './types.ts';
import { Variables } from './variables.ts';

/** They say nothing that changes what the module does, or have been dealt with. */
const PASSED_OVER =
  /^(Capability|MemoryModel|Extension|SourceExtension|ModuleProcessed|DecorationGroup|DecorateId|(Member)?DecorateString)$/;

/** Each has its function read anew, and its uses gathered. */
const MOST_ENTRY_POINTS = 1024;

class ModuleReader {
  readonly #instructions: readonly Instruction[];
  readonly #dialect: Dialect;
  readonly #globals: Globals;
  readonly #constants: Constants;
  readonly #variables: Variables;
  readonly #entryPoints: Instruction[] = [];
  readonly #modes: Instruction[] = [];

  constructor(instructions: readonly Instruction[], dialect: Dialect, given: Specialisation) {
    const annotations = new Annotations(dialect.isKernel);
    this.#instructions = instructions;
    this.#dialect = dialect;
    this.#globals = {
      ...dialect,
      annotations,
      types: new Types(annotations, (instruction, index) => this.#constants.lengthAt(instruction, index)),
      scope: new Scope(),
      instructionSets: new Map(),
      interfaces: new Map(),
      functions: new Map(),
      emitted: 0,
    };
    this.#constants = new Constants(this.#globals, given);
    this.#variables = new Variables(this.#globals);
  }

  read(canResize: boolean): Module {
    const [globals, constants, variables] = [this.#globals, this.#constants, this.#variables.all];
    const sources = splitFunctions(this.#readDeclarations());
    sources.forEach(({ header }, id) => globals.scope.define(header, id));
    this.#entryPoints
      .at(MOST_ENTRY_POINTS)
      ?.fail(`a module may have ${MOST_ENTRY_POINTS} entry points`, 'limit-exceeded');
    const entryIds = new Set(this.#entryPoints.map((instruction) => instruction.word(1)));
    const names = new UniqueNames();
    for (const instruction of this.#entryPoints) names.take(instruction.string(2));
    for (const source of calleesFirst(sources)) {
      // glslang appends the types of the parameters, as in `square(f1;`.
      const name = globals.annotations.of(source.id).name?.split('(')[0] || `function${source.id}`;
      if (!entryIds.has(source.id)) globals.functions.set(source.id, readFunction(globals, source, names.take(name)));
    }
    const context = { globals, constants, variables, sources, modes: this.#modes };
    const entryPoints = this.#entryPoints.map((instruction) => readEntryPoint(instruction, context));
    const [instructions, dialect] = [this.#instructions, this.#dialect];
    const resize: Module['resize'] = (given) => new ModuleReader(instructions, dialect, bySpecId(given)).read(false);
    return {
      functions: [...globals.functions.values(), ...entryPoints.map(({ func }) => func)],
      variables,
      overrides: [...constants.declared.values()],
      entryPoints,
      forbidsFusing: globals.annotations.isUsed('NoContraction'),
      resolveOverrides: (_, given) => resolveOverrides(constants, given),
      ...(canResize && constants.lengths.size > 0 && { resize }),
    };
  }

  /** Gives the instructions of the functions. */
  #readDeclarations(): Instruction[] {
    const rest: Instruction[] = [];
    for (const instruction of this.#instructions) {
      if (isNonSemantic(instruction, this.#globals.instructionSets)) continue;
      if (rest.length > 0 || instruction.name === 'Function') rest.push(instruction);
      else if (!this.#globals.annotations.read(instruction)) this.#declare(instruction);
    }
    return rest;
  }

  #declare(instruction: Instruction): void {
    const { name } = instruction;
    if (name.startsWith('Type')) {
      this.#globals.scope.define(instruction, instruction.word(0));
      this.#globals.types.declare(instruction);
    } else if (/^(Constant|SpecConstant|Undef)/.test(name)) this.#constants.declare(instruction);
    else if (name === 'Variable') this.#variables.declare(instruction);
    else if (name === 'EntryPoint') this.#entryPoints.push(instruction);
    else if (name.startsWith('ExecutionMode')) this.#modes.push(instruction);
    else if (name === 'ExtInstImport') this.#import(instruction);
    else if (!PASSED_OVER.test(name)) instruction.fail('this cannot stand outside a function');
  }

  #import(instruction: Instruction): void {
    const set = instruction.string(1);
    if (set !== 'GLSL.std.450' && !set.startsWith('NonSemantic.')) instruction.refuse(`the extension ${set}`);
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
