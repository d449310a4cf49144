/** The module's variables: blocks, textures, samplers, and shared and private memory. */
import type { Layout, StructLayout } from '../../ir/layout.ts';
import type { HandleType, PointerType } from '../../ir/types.ts';
import type { BindingPoint, Variable } from '../../ir/values.ts';
import { PUSH_CONSTANTS } from '../../ir/values.ts';
import { declaredSize, glslRules, isRowMajor } from '../../passes/legalise/layout-rules.ts';
import { braced } from '../text/statements.ts';
import type { GlslContext } from './context.ts';
import { formatName } from './types.ts';

const [MOST_SETS, MOST_BINDINGS] = [63, 0xffff];
const ACCESS = { read: ['readonly'], write: ['writeonly'], read_write: [] };

/** What one declaration holds: a variable, or the buffers of an array, which the IR keeps apart. */
export interface Declaration {
  readonly name: string;
  readonly variables: readonly Variable[];
}

export function nameVariables(glsl: GlslContext, variables: readonly Variable[]): Declaration[] {
  const declarations = new Map<Variable | string, { name: string; variables: Variable[] }>();
  for (const variable of variables) {
    const { group, binding, element } = variable.bindingPoint ?? {};
    const stem = variable.name.replace(/\[.*/s, '');
    const key = element === undefined ? variable : `${group}:${binding}:${stem}`;
    const declaration = declarations.get(key) ?? {
      name: glsl.names.global(stem),
      variables: [],
    };
    declarations.set(key, declaration);
    declaration.variables.push(variable);
    glsl.places.set(variable, declaration.name + (element === undefined ? '' : `[${element}]`));
  }
  return [...declarations.values()];
}

export function declareVariable(glsl: GlslContext, declaration: Declaration): string {
  const { name, variables } = declaration;
  const [{ type, bindingPoint, initializer, span, coherence }] = variables;
  glsl.span = span;
  const coherent = coherence ? [coherence] : [];
  if (type.kind === 'handle')
    return declareHandle(glsl, name, type, [bindingOf(glsl, bindingPoint as BindingPoint)], coherent);
  if (bindingPoint) return declareBlock(glsl, declaration, bindingOf(glsl, bindingPoint), coherent);
  if (type.space === 'workgroup') return `shared ${glsl.declarator(name, type.layout.type)};`;
  return `${glsl.variable(name, type.layout, initializer && glsl.leaf(initializer))};`;
}

function bindingOf(glsl: GlslContext, { group, binding }: BindingPoint): string {
  if (group === PUSH_CONSTANTS.group) return 'push_constant';
  if (group >= MOST_SETS || binding >= MOST_BINDINGS)
    throw glsl.unsupported(`glslang takes sets below ${MOST_SETS} and bindings below ${MOST_BINDINGS}`);
  return `set = ${group}, binding = ${binding}`;
}

function declareHandle(
  glsl: GlslContext,
  name: string,
  type: HandleType,
  layout: string[],
  coherent: string[],
): string {
  const image = type.handle.kind === 'storage-texture' ? type.handle : undefined;
  const format = image && formatName(image.format);
  if (image && !format && image.access !== 'write') glsl.extensions.add('GL_EXT_shader_image_load_formatted');
  const qualifiers = ['uniform', ...coherent, ...(image ? ACCESS[image.access] : [])];
  return `layout(${[...layout, ...(format ? [format] : [])].join(', ')}) ${qualifiers.join(' ')} ${glsl.declarator(name, type)};`;
}

/** A struct's members are the block's. Anything else is the one member of a block that has no instance name. */
function declareBlock(glsl: GlslContext, { name, variables }: Declaration, place: string, coherent: string[]): string {
  const [variable] = variables;
  const { space, layout } = variable.type as PointerType;
  const qualifiers =
    space === 'uniform' ? ['uniform'] : [...coherent, ...(variable.writable ? [] : ['readonly']), 'buffer'];
  const isStruct = layout.kind === 'struct';
  const members = isStruct ? declareMembers(glsl, layout) : [declareMember(glsl, name, layout, [])];
  const blockName = glsl.names.global(isStruct && layout.type.name !== name ? layout.type.name : `${name}_block`);
  const last = variables[variables.length - 1].bindingPoint?.element;
  const instance = isStruct ? ` ${name}${last === undefined ? '' : `[${last + 1}]`};` : ';';
  return braced(
    `layout(${place}, ${glslRules(variable).name}) ${qualifiers.join(' ')} ${blockName}`,
    members,
    instance,
  ).join('\n');
}

function declareMembers(glsl: GlslContext, struct: StructLayout): string[] {
  return struct.members.map(({ offset, layout }, index) => {
    const isMoved = index === 0 ? offset > 0 : declaredSize(struct, index - 1) !== undefined;
    return declareMember(glsl, glsl.names.member(struct.type, index), layout, isMoved ? [`offset = ${offset}`] : []);
  });
}

function declareMember(glsl: GlslContext, name: string, layout: Layout, given: readonly string[]): string {
  const qualifiers = isRowMajor(layout) ? [...given, 'row_major'] : given;
  return `${qualifiers.length > 0 ? `layout(${qualifiers.join(', ')}) ` : ''}${glsl.declarator(name, layout.type)};`;
}
