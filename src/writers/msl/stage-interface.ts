/** An entry point's inputs and outputs. Builtins come as parameters, the rest in a `[[stage_in]]` struct. */
import type { EntryPoint, StageVariable } from '../../ir/module.ts';
import type { Type } from '../../ir/types.ts';
import { bool, f32, partCount, partType, scalarOf, u32, vector } from '../../ir/types.ts';
import type { CppDialect } from '../cpp/dialect.ts';
import type { Expression } from '../text/expression.ts';
import { atom, call, member, subscript } from '../text/expression.ts';
import { braced } from '../text/statements.ts';

const IDS = vector(u32, 3);

/** Each builtin's attribute, and the type that Metal gives it. */
const BUILTINS: Readonly<Record<string, readonly [string, Type] | undefined>> = {
  global_invocation_id: ['thread_position_in_grid', IDS],
  local_invocation_id: ['thread_position_in_threadgroup', IDS],
  local_invocation_index: ['thread_index_in_threadgroup', u32],
  workgroup_id: ['threadgroup_position_in_grid', IDS],
  num_workgroups: ['threadgroups_per_grid', IDS],
  subgroup_invocation_id: ['thread_index_in_simdgroup', u32],
  subgroup_size: ['threads_per_simdgroup', u32],
  subgroup_id: ['simdgroup_index_in_threadgroup', u32],
  num_subgroups: ['simdgroups_per_threadgroup', u32],
  vertex_index: ['vertex_id', u32],
  instance_index: ['instance_id', u32],
  base_vertex: ['base_vertex', u32],
  base_instance: ['base_instance', u32],
  position: ['position', vector(f32, 4)],
  point_size: ['point_size', f32],
  point_coord: ['point_coord', vector(f32, 2)],
  front_facing: ['front_facing', bool],
  primitive_index: ['primitive_id', u32],
  sample_index: ['sample_id', u32],
  sample_mask: ['sample_mask', u32],
  frag_depth: ['depth', f32],
};

const DEPTH_PROMISES = { greater: 'greater', less: 'less', unchanged: 'any' };

interface Field {
  readonly hint: string;
  readonly type: Type;
  readonly attribute: string;
}

const isComposite = ({ kind }: Type) => kind !== 'scalar' && kind !== 'vector';
const partsOf = (type: Type) => Array.from({ length: partCount(type) }, (_, index) => partType(type, index));
const leavesOf = (type: Type): Type[] => (isComposite(type) ? partsOf(type).flatMap(leavesOf) : [type]);

export class StageInterface {
  readonly parameters: string[] = [];
  readonly prologue: string[] = [];
  readonly resultType: string = 'void';
  /** The struct of outputs. */
  readonly result: Expression | undefined;
  readonly #dialect: CppDialect;
  readonly #entryPoint: EntryPoint;
  /** Where each scalar or vector of a variable is. Metal's interface holds no arrays, matrices or structs. */
  readonly #places = new Map<StageVariable, Expression[]>();

  constructor(dialect: CppDialect, entryPoint: EntryPoint) {
    this.#dialect = dialect;
    this.#entryPoint = entryPoint;
    const { inputs, outputs, stage } = entryPoint;
    const located = inputs.filter(({ builtin }) => !builtin);
    if (located.length > 0) {
      const name = dialect.names.local('in');
      this.parameters.push(`${this.#struct('Input', name, located)} ${name} [[stage_in]]`);
    }
    for (const input of inputs) if (input.builtin) this.#places.set(input, [this.#builtinInput(input)]);
    if (outputs.length === 0) return;
    const lacksPosition = stage === 'vertex' && !outputs.some(({ builtin }) => builtin === 'position');
    const added = lacksPosition ? [{ name: 'position', type: vector(f32, 4), builtin: 'position' }] : [];
    this.result = atom(dialect.names.local('out'));
    this.resultType = this.#struct('Output', this.result.text, [...outputs, ...added]);
    this.prologue.push(`${this.resultType} ${this.result.text} = {};`);
  }

  read(input: StageVariable): Expression {
    const places = [...(this.#places.get(input) ?? [])];
    const build = (type: Type): Expression => {
      if (isComposite(type)) return this.#dialect.construct(type, partsOf(type).map(build));
      const place = places.shift() as Expression;
      const given = BUILTINS[input.builtin ?? '']?.[1] ?? type;
      return given === type ? place : this.#dialect.cast(type, place);
    };
    return build(input.type);
  }

  /** Gives assignments, without their semicolons. */
  write(output: StageVariable, value: Expression): string[] {
    const leaves = (type: Type, whole: Expression): Expression[] =>
      isComposite(type)
        ? partsOf(type).flatMap((part, index) => leaves(part, this.#part(type, whole, index)))
        : [whole];
    const places = this.#places.get(output) ?? [];
    return leaves(output.type, value).map((leaf, index) => `${places[index].text} = ${leaf.text}`);
  }

  #part(type: Type, whole: Expression, index: number): Expression {
    return type.kind === 'struct'
      ? member(whole, this.#dialect.names.member(type, index))
      : subscript(whole, atom(`${index}`));
  }

  #builtinInput(input: StageVariable): Expression {
    if (input.builtin === 'helper_invocation') return call('simd_is_helper_thread', []);
    if (input.builtin === 'sample_position') return call('get_sample_position', [this.#sampleIndex()]);
    const same = [...this.#places].find(([{ builtin }]) => builtin === input.builtin);
    if (same) return same[1][0];
    const { hint, type, attribute } = this.#builtinField(input, 'Input');
    const name = this.#dialect.names.local(hint);
    this.parameters.push(`${this.#dialect.type(type)} ${name} [[${attribute}]]`);
    return atom(name);
  }

  #sampleIndex(): Expression {
    const index = { name: 'sample_index', type: u32, builtin: 'sample_index' };
    const place = this.#builtinInput(index);
    this.#places.set(index, [place]);
    return place;
  }

  /** Declares it, and gives its name. */
  #struct(direction: 'Input' | 'Output', instance: string, variables: readonly StageVariable[]): string {
    const { names } = this.#dialect;
    const fields = variables.map((each) =>
      each.builtin ? [this.#builtinField(each, direction)] : this.#fields(each, direction),
    );
    const members = names.apart(fields.flat().map(({ hint }) => hint));
    const lines = variables.flatMap((variable, at) => {
      const own = members.splice(0, fields[at].length);
      const places = own.map((name) => member(atom(instance), name));
      const [{ type }] = fields[at];
      this.#places.set(
        variable,
        type.kind === 'array' ? partsOf(type).map((_, index) => this.#part(type, places[0], index)) : places,
      );
      return fields[at].map((field, index) => this.#member(field, own[index]));
    });
    const name = names.global(
      this.#entryPoint.name.replace(/(?:^|_)(.)/g, (_, first: string) => first.toUpperCase()) + direction,
    );
    this.#dialect.helpers.push(braced(`struct ${name}`, lines, ';').join('\n'));
    return name;
  }

  #member({ type, attribute }: Field, name: string): string {
    if (type.kind === 'array')
      return `${this.#dialect.type(type.element)} ${name} [[${attribute}]] [${partCount(type)}];`;
    return `${this.#dialect.type(type)} ${name} [[${attribute}]];`;
  }

  #builtinField({ name: hint, type, builtin = '', invariant }: StageVariable, direction: string): Field {
    const isOutput = direction === 'Output';
    if (builtin === 'clip_distances' && isOutput) return { hint, type, attribute: 'clip_distance' };
    const [attribute, given] = BUILTINS[builtin] ?? this.#refuse(`the ${direction.toLowerCase()} ${builtin}`);
    if (builtin === 'frag_depth')
      return { hint, type, attribute: `depth(${DEPTH_PROMISES[this.#entryPoint.depthPromise ?? 'unchanged']})` };
    const isInvariant = invariant && isOutput && builtin === 'position';
    return { hint, type: given, attribute: isInvariant ? `${attribute}, invariant` : attribute };
  }

  #fields(variable: StageVariable, direction: string): Field[] {
    const leaves = leavesOf(variable.type);
    return leaves.map((type, index) => ({
      hint: leaves.length > 1 ? `${variable.name}_${index}` : variable.name,
      type: scalarOf(type).bits === 64 ? this.#refuse('an input or output of 64 bits') : type,
      attribute: this.#location(variable, (variable.location ?? 0) + index, direction === 'Input'),
    }));
  }

  #location({ component, blendSource, interpolation }: StageVariable, location: number, isInput: boolean): string {
    const isBetweenStages = isInput === (this.#entryPoint.stage === 'fragment');
    if (!isBetweenStages) {
      if (component) this.#refuse('a part of a vertex attribute or of a colour');
      return isInput
        ? `attribute(${location})`
        : `color(${location})${blendSource === undefined ? '' : `, index(${blendSource})`}`;
    }
    const user = `user(locn${location}${component ? `_${component}` : ''})`;
    if (!isInput || !interpolation) return user;
    const { type, sampling = 'center' } = interpolation;
    return `${user}, ${type === 'flat' ? type : `${sampling}_${type === 'linear' ? 'no_' : ''}perspective`}`;
  }

  #refuse(what: string): never {
    throw this.#dialect.unsupported(`${what} cannot be written as MSL`, this.#entryPoint.span);
  }
}
