/** The declarations of a module, in the order that HLSL needs them. */
import type { EntryPoint, Module } from '../../ir/module.ts';
import type { Func } from '../../ir/nodes.ts';
import type { PointerType } from '../../ir/types.ts';
import type { BindingPoint, Literal, Variable } from '../../ir/values.ts';
import { zero } from '../../ir/values.ts';
import { ROW_SIZE } from '../../passes/legalise/layout-rules.ts';
import type { Written } from '../target.ts';
import { printFunction } from '../text/function-printer.ts';
import { braced } from '../text/statements.ts';
import type { BufferForm } from './buffer-forms.ts';
import { HlslDialect } from './dialect.ts';
import { assignRegisters, classOf } from './registers.ts';
import { Signature } from './stages.ts';

function constantBuffer(dialect: HlslDialect, variable: Variable, register: string): string {
  const { layout } = variable.type as PointerType;
  const name = dialect.names.of(variable);
  if (layout.kind !== 'struct')
    return braced(`cbuffer ${dialect.names.global(`${name}_buffer`)} : ${register}`, [
      `${dialect.field(name, layout.type)};`,
    ]).join('\n');
  const members = dialect.nameMembers(variable, layout.type).map((member, index) => {
    const { offset, layout: own } = layout.members[index];
    const component = offset % ROW_SIZE === 0 ? '' : `.${'xyzw'[(offset % ROW_SIZE) / 4]}`;
    return `${dialect.field(member, own.type)} : packoffset(c${Math.floor(offset / ROW_SIZE)}${component});`;
  });
  return braced(`cbuffer ${name} : ${register}`, members).join('\n');
}

function resource(dialect: HlslDialect, variable: Variable, { group, binding }: BindingPoint): string {
  const { type, writable, coherence } = variable;
  const table = classOf(variable);
  const register = `register(${table}${binding}${group === 0 ? '' : `, space${group}`})`;
  if (table === 'b') return constantBuffer(dialect, variable, register);
  const name = dialect.names.of(variable);
  const qualifier = coherence && table === 'u' ? 'globallycoherent ' : '';
  if (type.kind === 'handle') return `${qualifier}${dialect.declarator(name, type)} : ${register};`;
  const form = dialect.buffers.get(variable) as BufferForm;
  const element = form.kind === 'list' ? dialect.type(form.element) : 'uint';
  const buffer = form.kind === 'bytes' ? 'ByteAddressBuffer' : `StructuredBuffer<${element}>`;
  return `${qualifier}${writable ? 'RW' : ''}${buffer} ${name} : ${register};`;
}

function plainVariable(dialect: HlslDialect, variable: Variable): string {
  const { space, layout } = variable.type as PointerType;
  const declarator = dialect.declarator(dialect.names.of(variable), layout.type);
  if (space === 'workgroup') return `groupshared ${declarator};`;
  return `static ${declarator} = ${dialect.initialiser((variable.initializer ?? zero(layout.type)) as Literal).text};`;
}

function printAnyFunction(dialect: HlslDialect, func: Func, entryPoint: EntryPoint | undefined): string {
  const signature = (dialect.signature = entryPoint && new Signature(dialect, entryPoint));
  const name = dialect.names.of(func);
  return printFunction(
    dialect,
    func,
    (names) => signature?.open(name) ?? { header: dialect.copyingHeader(func, name, names) },
  );
}

/** Declarations of one line stand together. */
function grouped(declarations: readonly string[]): string[] {
  const lines = declarations.filter((text) => !text.includes('\n'));
  return [...declarations.filter((text) => text.includes('\n')), ...(lines.length > 0 ? [lines.join('\n')] : [])];
}

export function writeModule(module: Module): Written {
  const { entryPoints, functions, variables } = module;
  const dialect = new HlslDialect(module);
  const { names } = dialect;
  const entryPointNames = entryPoints.map(({ func, name }) => names.of(func, name));
  for (const thing of [...variables, ...functions]) names.of(thing);
  const registers = assignRegisters(variables.filter((variable) => classOf(variable)));
  const globals = variables.map((variable) => {
    dialect.span = variable.span;
    const register = registers.get(variable);
    return register ? resource(dialect, variable, register) : plainVariable(dialect, variable);
  });
  const entryPointOf = new Map(entryPoints.map((entryPoint) => [entryPoint.func, entryPoint]));
  const bodies = functions.map((func) => printAnyFunction(dialect, func, entryPointOf.get(func)));
  return {
    code: `${[...dialect.structs, ...grouped(globals), ...dialect.helpers, ...bodies].join('\n\n')}\n`,
    entryPointNames,
    bindings: [...registers].map(([variable, { group, binding }]) => {
      return { variable, name: names.of(variable), group, binding, table: classOf(variable) };
    }),
  };
}
