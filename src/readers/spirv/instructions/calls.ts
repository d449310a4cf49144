/** Calls of the functions that a module defines. */
import type { Value } from '../../../ir/nodes.ts';
import { isValue } from '../definitions.ts';
import type { ValueReader } from './emitter.ts';
import { checkImageUse } from './image-access.ts';
import { asPointer, checkWritable } from './memory.ts';

export const call: ValueReader = (emitter, type) => {
  const callee =
    emitter.globals.functions.get(emitter.word(0)) ?? emitter.fail('the callee is not a callable function');
  if (emitter.operandCount - 1 !== callee.parameters.length)
    emitter.fail(`'${callee.name}' takes ${callee.parameters.length} arguments`);
  const operands = callee.parameters.map(({ type: wanted }, index) => {
    const found = emitter.definition(index + 1);
    if (wanted.kind === 'pointer') checkWritable(emitter, asPointer(emitter, found));
    for (const use of emitter.globals.imageUses.get(callee.parameters[index]) ?? [])
      if (isValue(found)) checkImageUse(emitter, found, use);
    // A parameter that the callee only reads has become a value.
    const isDereferenced = wanted.kind !== 'pointer' && !(isValue(found) && found.type.kind !== 'pointer');
    return isDereferenced ? emitter.emit('load', wanted, [asPointer(emitter, found)]) : (found as Value);
  });
  return emitter.emit('call', type, operands, callee);
};
