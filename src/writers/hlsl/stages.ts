/** An entry point's signature: its inputs and outputs, with their semantics. */
import type { EntryPoint, StageVariable } from '../../ir/module.ts';
import { lengthOf } from '../../ir/ops/definition.ts';
import type { Type } from '../../ir/types.ts';
import { f32, partCount, u32, vector } from '../../ir/types.ts';
import { NOTHING } from '../text/dialect.ts';
import type { Expression } from '../text/expression.ts';
import { atom, call, list, subscript, swizzle } from '../text/expression.ts';
import type { Opening } from '../text/function-printer.ts';
import { braced } from '../text/statements.ts';
import type { HlslTypes } from './types.ts';

// prettier-ignore
const SEMANTICS: Readonly<Record<string, string | undefined>> = {
  position: 'SV_Position', vertex_index: 'SV_VertexID', instance_index: 'SV_InstanceID', point_size: 'PSIZE',
  clip_distances: 'SV_ClipDistance', cull_distances: 'SV_CullDistance', front_facing: 'SV_IsFrontFace',
  primitive_index: 'SV_PrimitiveID', frag_depth: 'SV_Depth', sample_index: 'SV_SampleIndex', sample_mask: 'SV_Coverage',
  global_invocation_id: 'SV_DispatchThreadID', local_invocation_id: 'SV_GroupThreadID', workgroup_id: 'SV_GroupID',
  local_invocation_index: 'SV_GroupIndex',
};

/** The inputs that are functions, which any code may call. */
export const QUERIES: Readonly<Record<string, string | undefined>> = {
  subgroup_invocation_id: 'WaveGetLaneIndex',
  subgroup_size: 'WaveGetLaneCount',
  helper_invocation: 'IsHelperLane',
};

const INTERPOLATIONS: Readonly<Record<string, string | undefined>> = {
  flat: 'nointerpolation',
  linear: 'noperspective',
  centroid: 'centroid',
  sample: 'sample',
};

const WORDS = /^(vertex_index|instance_index|primitive_index|sample_index|sample_mask)$/;
const REGISTER_WIDTH = 4;

const isDistances = ({ builtin }: StageVariable) => builtin?.endsWith('_distances') ?? false;

const isBuiltinArray = ({ builtin, type }: StageVariable) => builtin !== undefined && type.kind === 'array';

/** The types of the fields that hold a variable. Distances fill vectors, and SPIR-V's indices may be signed. */
function fieldTypes(variable: StageVariable): Type[] {
  if (!isDistances(variable)) return [WORDS.test(variable.builtin ?? '') ? u32 : variable.type];
  const count = partCount(variable.type);
  const widths = count > REGISTER_WIDTH ? [REGISTER_WIDTH, count - REGISTER_WIDTH] : [count];
  return widths.map((width) => (width === 1 ? f32 : vector(f32, width)));
}

/** Direct3D links stages by the order of their signatures, so the author's own come first, by location. */
function inOrder(variables: readonly StageVariable[]): StageVariable[] {
  const rank = ({ location, blendSource = 0, builtin }: StageVariable) =>
    location === undefined ? 2 ** 32 + Object.keys(SEMANTICS).indexOf(builtin ?? '') : location + blendSource;
  return variables.filter(({ builtin = '' }) => !QUERIES[builtin]).sort((a, b) => rank(a) - rank(b));
}

export class Signature {
  readonly #dialect: HlslTypes;
  readonly #entryPoint: EntryPoint;
  readonly #places = new Map<StageVariable, Expression[]>();
  /** The variable that the function returns, if it has outputs. */
  result: Expression | undefined;

  constructor(dialect: HlslTypes, entryPoint: EntryPoint) {
    this.#dialect = dialect;
    this.#entryPoint = entryPoint;
  }

  /** Within the function's scope. */
  open(name: string): Opening {
    const { stage, inputs, outputs, workgroupSize, earlyFragmentTests } = this.#entryPoint;
    const { names } = this.#dialect;
    const parameters = this.#fields(inOrder(inputs), 'input', (hints) => hints.map((hint) => names.local(hint)));
    const attributes = [
      ...(stage === 'compute'
        ? [`[numthreads(${list(workgroupSize.map((size) => this.#dialect.leaf(size).text.replace(/u$/, '')))})]`]
        : []),
      ...(earlyFragmentTests ? ['[earlydepthstencil]'] : []),
    ];
    const header = (result: string) => [...attributes, `${result} ${name}(${list(parameters)})`].join('\n');
    const arrays = inputs.filter(isBuiltinArray).map((input) => this.#gather(input));
    if (outputs.length === 0) return { header: header('void'), prologue: arrays };
    const type = this.#outputStruct(name);
    return { header: header(type), prologue: [...arrays, `${type} ${this.result?.text} = (${type})0;`] };
  }

  /** Declares the array that an input is, from its fields. */
  #gather(input: StageVariable): string {
    const places = this.#places.get(input) ?? [];
    const parts = fieldTypes(input).flatMap((field, index) =>
      field.kind === 'vector'
        ? Array.from({ length: field.count }, (_, at) => swizzle(places[index], [at]))
        : places[index],
    );
    const name = this.#dialect.names.local(input.builtin ?? input.name);
    this.#places.set(input, [atom(name)]);
    return `${this.#dialect.constant(name, input.type, this.#dialect.construct(input.type, parts))};`;
  }

  #outputStruct(entryName: string): string {
    const { names, structs } = this.#dialect;
    const type = names.global(`${entryName}_output`);
    this.result = atom(names.local('output'));
    const fields = this.#fields(inOrder(this.#entryPoint.outputs), 'output', (hints) => names.apart(hints));
    structs.push(
      braced(
        `struct ${type}`,
        fields.map((field) => `${field};`),
        ';',
      ).join('\n'),
    );
    return type;
  }

  #fields(variables: StageVariable[], side: 'input' | 'output', name: (hints: string[]) => string[]): string[] {
    const fields = variables.flatMap((variable) =>
      fieldTypes(variable).map((type, index) => ({ variable, type, index })),
    );
    const names = name(fields.map(({ variable }) => variable.name.replace(/^gl_/, '').replace(/^.*\./, '')));
    return fields.map(({ variable, type, index }, at) => {
      const place = atom(side === 'input' ? names[at] : `${this.result?.text}.${names[at]}`);
      this.#places.set(variable, [...(this.#places.get(variable) ?? []), place]);
      const semantic = this.#semantic(variable, side) + (isDistances(variable) ? index : '');
      return `${this.#qualifiers(variable, side)}${this.#dialect.field(names[at], type)} : ${semantic}`;
    });
  }

  #semantic({ builtin, location = 0, blendSource = 0, component }: StageVariable, side: string): string {
    if (component) throw this.#dialect.unsupported('HLSL cannot place a value at a component of a location');
    const isTarget = side === 'output' && this.#entryPoint.stage === 'fragment';
    if (builtin === undefined) return isTarget ? `SV_Target${location + blendSource}` : `TEXCOORD${location}`;
    const semantic = SEMANTICS[builtin];
    if (!semantic) throw this.#dialect.unsupported(`HLSL has no built-in value '${builtin}'`);
    return semantic;
  }

  #qualifiers({ interpolation, invariant }: StageVariable, side: string): string {
    const isInterpolated = (side === 'input') === (this.#entryPoint.stage === 'fragment');
    const words = isInterpolated
      ? [interpolation?.type, interpolation?.type === 'flat' ? '' : interpolation?.sampling]
      : [];
    const qualifiers = words.flatMap((word) => INTERPOLATIONS[word ?? ''] ?? []);
    return [...(invariant && side === 'output' ? ['precise'] : []), ...qualifiers, ''].join(' ');
  }

  read(variable: StageVariable): Expression {
    const { type, builtin = '' } = variable;
    const [place] = this.#places.get(variable) ?? [];
    // Direct3D gives `w` itself, where the other APIs give its reciprocal.
    if (builtin === 'position') return call('float4', [`${place.text}.xyz`, `1.0f / ${place.text}.w`]);
    return WORDS.test(builtin) && type.kind === 'scalar' ? this.#dialect.reinterpret(place, u32, type) : place;
  }

  write(variable: StageVariable, value: Expression): Expression {
    const places = this.#places.get(variable) ?? [];
    if (!isBuiltinArray(variable)) return atom(`${places[0].text} = ${value.text}`);
    fieldTypes(variable).forEach((field, index) => {
      const parts = Array.from({ length: lengthOf(field) }, (_, at) =>
        subscript(value, atom(`${index * REGISTER_WIDTH + at}`)),
      );
      this.#dialect.emit(
        `${places[index].text} = ${(field === f32 ? parts[0] : this.#dialect.construct(field, parts)).text};`,
      );
    });
    return NOTHING;
  }
}
