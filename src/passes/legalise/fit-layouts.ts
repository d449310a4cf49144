/**
 * Gives every buffer a type that the target lays out with each scalar at the author's offset.
 *
 * A buffer that the target already lays out so keeps its type. Any other gets a stand-in, or as a last resort plain
 * words; only the buffer changes, and values are converted as they are loaded and stored. Afterwards
 * a buffer's layout holds the target's own sizes and alignments.
 *
 * Pointers into buffers must no longer be parameters, unless the target has the author's layout and spares padding.
 */
import type { Layout } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import type { StructType, Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/values.ts';
import { walk } from '../../ir/walk.ts';
import type { BufferView } from './buffers/accesses.ts';
import { replaceBuffers } from './buffers/replace.ts';
import { StandInFinder } from './buffers/stand-ins.ts';
import { StructTypes } from './buffers/structs.ts';
import { wordsFor } from './buffers/words.ts';
import type { LayoutRules } from './layout-rules.ts';

/** The longest array that may become a member for each element. Words cannot do all that storage needs. */
const MOST_SPREAD = { uniform: 8, storage: 32 };

export function fitLayouts(module: Module, rulesFor: (variable: Variable) => LayoutRules): Module {
  let valueStructs: Set<Type> | undefined;
  const structs = new StructTypes((type: StructType) => (valueStructs ??= typesOutsideBuffers(module)).has(type));
  return replaceBuffers(module, (variable, layout, space): BufferView => {
    const rules = rulesFor(variable);
    const standIn = new StandInFinder(layout, rules, structs, MOST_SPREAD[space]).find();
    if (standIn) return { ...standIn, splits: splitter(standIn.layout, rules) };
    return { layout: wordsFor(layout, space), shape: 'words', splits: () => false };
  });
}

function splitter(root: Layout, { declares, overwritesPadding }: LayoutRules): BufferView['splits'] {
  // In SPIR-V an array or a struct with a layout is not the type of any value outside its buffer.
  if (declares === 'everything') return ({ type }) => type.kind === 'array' || type.kind === 'struct';
  // A block is not a type, so there is no value of it.
  const block = declares === 'block-offsets' && root.kind === 'struct' ? root : undefined;
  return (part, isStore) => part === block || (isStore && overwritesPadding && hasPadding(part));
}

function hasPadding(layout: Layout): boolean {
  if (layout.kind === 'scalar') return false;
  if (layout.kind === 'struct') {
    const filled = layout.members.reduce((sum, member) => sum + member.layout.size, 0);
    return filled < layout.size || layout.members.some((member) => hasPadding(member.layout));
  }
  const { type, size, stride, element } = layout;
  // The gaps in a column of a row-major matrix are other columns, which no target overwrites.
  if (type.kind === 'vector') return size > stride * type.count;
  if (type.kind === 'matrix') return size > (type.count * type.element.count * type.element.element.bits) / 8;
  return stride > element.size || hasPadding(element);
}

function typesOutsideBuffers({ functions, variables }: Module): Set<Type> {
  const types = new Set<Type>();
  const add = (type: Type): void => {
    if (types.has(type)) return;
    types.add(type);
    if (type.kind === 'struct') for (const member of type.members) add(member.type);
    else if (type.kind === 'array') add(type.element);
    else if (type.kind === 'pointer' && type.space !== 'uniform' && type.space !== 'storage') add(type.layout.type);
  };
  for (const variable of variables) add(variable.type);
  for (const func of functions) {
    for (const parameter of func.parameters) add(parameter.type);
    walk(func.body, (node) => {
      if (node.kind === 'operation') add(node.type);
      for (const operand of node.operands) add(operand.type);
    });
  }
  return types;
}
