/**
 * What a trace calls the target of a C pointer. An address is only a base and steps of bytes, so the author's types
 * are followed along it to find the members' names and the integers' signs.
 */
import type { Layout } from '../../ir/layout.ts';
import { partLayout } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import type { Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { variableAt } from '../../ir/ops/addresses.ts';
import { INTEGER, isOf, lengthOf, NUMBER } from '../../ir/ops/definition.ts';
import type { Phrase } from '../../ir/printing.ts';
import { show } from '../../ir/printing.ts';
import type { Type } from '../../ir/types.ts';
import { scalarOf, SCALARS, withScalar } from '../../ir/types.ts';

interface Path {
  readonly phrase: Phrase;
  /** Of what lies there, if that is known. */
  readonly layout: Layout | undefined;
  /** `pointer`: a variable that holds a pointer to `layout`. `pointee`: where one points, with no step taken yet. */
  readonly role?: 'pointer' | 'pointee' | undefined;
}

/** Gives nothing for a compiler's temporary, and for a pointer, whose number means nothing to the author. */
export function describeAddressed(module: Module, address: Value, verb: string, value: Value): Phrase[] {
  const found = pathOf(module, address);
  if (!found || found.role === 'pointer') return [];
  const bytes = isOf(value.type, NUMBER) ? (lengthOf(value.type) * scalarOf(value.type).bits) / 8 : Infinity;
  const isWhole = (layout: Layout) =>
    layout.size <= bytes || (layout.type.kind === 'vector' && value.type.kind === 'vector');
  const { phrase, layout, role } = descend(found, (inner) => isWhole(inner) && inner.kind !== 'struct');
  const shown = show(value);
  const signed = typeof shown === 'string' ? shown : { ...shown, readAs: asDeclared(value.type, layout?.type) };
  return [[role === 'pointee' ? '*' : '', ...phrase, verb, signed]];
}

/** An integer whose declaration is not known is taken to be signed, as most are. */
function asDeclared(type: Type, declared: Type | undefined): Type | undefined {
  if (!isOf(type, INTEGER)) return undefined;
  const isUnsigned = declared !== undefined && isOf(declared, ['unsigned']);
  return withScalar(type, SCALARS[`${isUnsigned ? 'u' : 'i'}${scalarOf(type).bits}`]);
}

function pathOf(module: Module, address: Value): Path | undefined {
  const steps: [Value, number][] = [];
  let base = address;
  for (; isOp(base, 'advance'); base = base.operands[0]) steps.unshift([base.operands[1], base.attribute]);
  const start = startOf(module, base);
  return start && steps.reduce((path, [index, stride]) => advance(path, index, stride), start);
}

function startOf(module: Module, base: Value): Path | undefined {
  if (isOp(base, 'addressOf')) return variablePath(module, base.operands[0]);
  if (base.kind === 'constant') {
    const addressed = module.variables.filter(({ address }) => address);
    const variable = variableAt(addressed, base.type, BigInt(base.bits));
    const path = variable && variablePath(module, variable);
    return path && inward(path, Number(BigInt(base.bits) - BigInt(variable.address?.bits ?? 0)));
  }
  const [holder] = isOp(base, 'loadAt') ? base.operands : [];
  const path = holder && isOp(holder, 'addressOf') ? variablePath(module, holder.operands[0]) : undefined;
  const layout = path?.role === 'pointer' ? path.layout : undefined;
  return { phrase: path?.phrase ?? ['(a pointer)'], layout, role: 'pointee' };
}

function variablePath(module: Module, variable: Value): Path | undefined {
  const name = 'name' in variable ? variable.name : undefined;
  const declared = module.declarationOf?.(variable);
  // Where variables are declared, one that is not is the compiler's own.
  if (!name || (module.declarationOf && !declared)) return undefined;
  return { phrase: [name], layout: declared?.layout, role: declared?.isPointer ? 'pointer' : undefined };
}

function advance(path: Path, index: Value, stride: number): Path {
  const isElement = path.role === 'pointee' && (path.layout?.size ?? stride) === stride;
  // A step to a member counts in bytes.
  if (index.kind === 'constant' && stride === 1 && !(isElement && path.layout)) return inward(path, index.value);
  const subscript = ['[', show(index), ']'];
  if (isElement) return { phrase: [...path.phrase, ...subscript], layout: path.layout };
  const { phrase, layout } = descend(path, (inner) => inner.kind === 'sequence' && inner.stride === stride);
  return { phrase: [...phrase, ...subscript], layout: layout?.kind === 'sequence' ? layout.element : undefined };
}

/** The outermost part that starts so many bytes in. */
function inward(start: Path, bytes: number): Path {
  let [path, rest] = [start, bytes];
  while (rest !== 0) {
    const { layout } = path;
    if (!layout || layout.kind === 'scalar' || rest < 0)
      return { phrase: [...path.phrase, ` at byte ${rest}`], layout: undefined };
    const index =
      layout.kind === 'struct'
        ? layout.members.findLastIndex(({ offset }) => offset <= rest)
        : Math.floor(rest / layout.stride);
    rest -= partLayout(layout, index).offset;
    path = partOf(path, layout, index);
  }
  return path;
}

/** A step of no bytes leaves no instruction, so first parts are entered until one suits. */
function descend(start: Path, suits: (layout: Layout) => boolean): Path {
  let path = start;
  while (path.layout && path.layout.kind !== 'scalar' && !suits(path.layout)) path = partOf(path, path.layout, 0);
  return path;
}

function partOf({ phrase, role }: Path, layout: Layout, index: number): Path {
  const isPointee = role === 'pointee';
  const selector =
    layout.kind === 'struct'
      ? `${isPointee ? '->' : '.'}${layout.members[index].name}`
      : `${isPointee ? '[0]' : ''}[${index}]`;
  return { phrase: [...phrase, selector], layout: partLayout(layout, index).layout };
}
