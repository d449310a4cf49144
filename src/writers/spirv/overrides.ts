/** Overrides as specialisation constants. */
import type { Module } from '../../ir/module.ts';
import type { Func, Node, Operation } from '../../ir/nodes.ts';
import type { OpName } from '../../ir/ops/index.ts';
import type { ScalarType, Type } from '../../ir/types.ts';
import { scalarOf } from '../../ir/types.ts';
import type { Constant, Override } from '../../ir/values.ts';
import { constant } from '../../ir/values.ts';
import { numberOf } from '../../readers/spirv/grammar.ts';
import { numberOverrides } from '../placements.ts';
import type { OverrideUse, Written } from '../target.ts';
import { Emitter } from './emitter.ts';
import type { Globals } from './globals.ts';
import { writeOperation } from './instructions/index.ts';

/** What `OpSpecConstantOp` can do to integers and `bool`s. It does no arithmetic on floats. */
const ON_INTEGERS = new Set(
  'add sub mul div rem neg and or xor not shl shr eq ne lt le gt ge convert bitcast'.split(' ') as OpName[],
);

/** Writes instructions on constants among the module's declarations. */
export class ConstantEmitter extends Emitter {
  override emit(op: string, type: Type | number, operands: readonly number[]): number {
    const typeId = typeof type === 'number' ? type : this.types.of(type);
    if (op === 'CompositeConstruct') return this.assembly.declare('SpecConstantComposite', typeId, operands);
    return this.assembly.declare('SpecConstantOp', typeId, [numberOf('Op', op), ...operands]);
  }

  override changeSign(type: Type, id: number): number {
    return this.emit('IAdd', type, [id, this.constants.zero(type)]);
  }
}

function isSpecialisable(node: Node): boolean {
  if (node.kind === 'region') return false;
  const { op, type, operands } = node;
  if (op === 'construct' || op === 'splat' || op === 'shuffle') return true;
  if (op === 'extract') return operands[1].kind === 'constant';
  if (op === 'select') return type.kind === 'scalar' || type.kind === 'vector';
  if (!ON_INTEGERS.has(op)) return false;
  const [from, to] = [scalarOf(operands[0].type), scalarOf(type)];
  // Vulkan leaves the remainder of a negative number undefined, and SPIR-V 1.0 resizes only signed constants.
  if (from.family === 'signed' ? op === 'rem' : from.bits !== to.bits && to.family !== 'bool' && from.family !== 'bool')
    return false;
  return from.family !== 'float' && to.family !== 'float';
}

/** A default must be a literal, and only one workgroup size in a module can be specialised. */
export function keepsOverride({ declaration }: Override, use: OverrideUse): boolean {
  const { definition, isWorkgroupSize, computeEntryPoints } = use;
  if (isWorkgroupSize && computeEntryPoints > 1) return false;
  if (!definition) return true;
  const { nodes, end } = definition.body;
  return declaration ? end.operands.at(0)?.kind === 'constant' : nodes.every(isSpecialisable);
}

function derive(globals: Globals, { body }: Func): number {
  const emitter = new ConstantEmitter(globals);
  for (const node of body.nodes) writeOperation(emitter, node as Operation);
  return emitter.id(body.end.operands[0]);
}

/** One without a default has 1, which is also a valid size. */
export function declareOverrides(globals: Globals, module: Module): NonNullable<Written['overrides']> {
  const { assembly, constants } = globals;
  const ids = numberOverrides(module.overrides);
  return module.overrides.flatMap((override) => {
    const { name, type } = override;
    const definition = module.definitionOf?.(override);
    const id = ids.get(override);
    if (id === undefined) {
      constants.define(override, derive(globals, definition as Func));
      return [];
    }
    const fallback = (definition?.body.end.operands[0] as Constant | undefined) ?? constant(type as ScalarType, 1);
    const result = constants.scalar('SpecConstant', fallback);
    assembly.name(result, name);
    assembly.decorate(result, 'SpecId', id);
    constants.define(override, result);
    return { override, name, id };
  });
}
