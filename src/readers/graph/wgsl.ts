/** A node that is written in WGSL: its text is read by the WGSL reader, and its functions join the graph's. */
import type { Diagnostic } from '../../base/diagnostics.ts';
import { errorAt } from '../../base/diagnostics.ts';
import type { Span } from '../../base/source.ts';
import { Source } from '../../base/source.ts';
import type { Module } from '../../ir/module.ts';
import type { Func, Value } from '../../ir/nodes.ts';
import type { StructType } from '../../ir/types.ts';
import { sameType, typeName } from '../../ir/types.ts';
import { readWgsl } from '../wgsl/index.ts';
import { defineFunction } from './emit.ts';
import type { Callable } from './interface.ts';
import { readInputs, readOutputs, readType } from './interface.ts';
import type { Place } from './place.ts';
import type { SocketType } from './sockets.ts';
import { IR_TYPES } from './sockets.ts';

export interface WgslNode {
  readonly callable: Callable;
  /** What `callable` calls. */
  readonly functions: readonly Func[];
  readonly warnings: readonly Diagnostic[];
}

function refuse(message: string, span: Span | undefined): never {
  throw errorAt('invalid-shader', message, span);
}

/** A node may be skipped or moved, which is sound only if its outputs depend on its inputs alone. */
function checkPure({ variables, overrides, entryPoints }: Module, place: Place): void {
  const rule = 'a WGSL node has only functions, types and constants';
  for (const { name, span } of variables) refuse(`${rule}, and '${name}' is a variable`, span);
  for (const { name, span } of entryPoints) refuse(`${rule}, and '${name}' is an entry point`, span);
  for (const { name } of overrides) place.fail(`${rule}, and '${name}' is an override`);
}

/** The sockets of one side, and the function's parameters or results, must match by name and type. */
function checkSide(func: Func, side: string, sockets: ReadonlyMap<string, SocketType>, parts: StructType['members']) {
  for (const { name, type } of parts) {
    const socket = sockets.get(name) ?? refuse(`the node declares no ${side} '${name}'`, func.span);
    if (sameType(IR_TYPES[socket], type)) continue;
    const wanted = `${socket}, which is ${typeName(IR_TYPES[socket])}`;
    refuse(`the ${side} '${name}' is declared as ${wanted}, but '${func.name}' has ${typeName(type)}`, func.span);
  }
  for (const name of sockets.keys())
    if (!parts.some((part) => part.name === name)) refuse(`'${func.name}' lacks the ${side} '${name}'`, func.span);
}

export function readWgslNode(name: string, json: unknown, place: Place): WgslNode {
  const fields = place.annotated(json, ['wgsl', 'function', 'inputs', 'outputs']);
  const inputs = readInputs(fields, place);
  const outputs = readOutputs(fields, place, (socket, at) => readType(at.annotated(socket, ['type']), at));
  const { module, warnings } = readWgsl(new Source(place.label, place.text(fields, 'wgsl')));
  checkPure(module, place);

  const byName = new Map(module.functions.map((func) => [func.name, func]));
  const wanted = place.text(fields, 'function');
  const callee = byName.get(wanted) ?? place.unknown('function', wanted, byName.keys(), 'the WGSL');
  const resultType = callee.resultTypes.at(0) ?? refuse(`'${wanted}' must return the node's outputs`, callee.span);
  const names = [...outputs.keys()];
  const members = resultType.kind === 'struct' ? resultType.members : [{ name: names[0], type: resultType }];
  const parameters = callee.parameters.map((parameter) => ({ name: parameter.name ?? '', type: parameter.type }));
  checkSide(callee, 'input', new Map([...inputs].map(([input, { type }]) => [input, type])), parameters);
  checkSide(callee, 'output', outputs, members);

  const func = defineFunction(name, { inputs, outputs }, (builder, given) => {
    const operands = parameters.map((parameter) => given.get(parameter.name) as Value);
    const [result] = builder.call(callee, operands);
    if (resultType.kind !== 'struct') return [result];
    const positionOf = (output: string) => members.findIndex((member) => member.name === output);
    return names.map((output) => builder.extract(result, positionOf(output)));
  });
  // Two nodes may have functions of one name.
  for (const linked of module.functions) Object.assign(linked, { name: `${name}/${linked.name}` });
  return { callable: { inputs, outputs, func, takesIndex: false }, functions: module.functions, warnings };
}
