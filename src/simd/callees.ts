/** A function that stays a real call takes the mask, the position, and a vector for each of its parameters. */
import { VARYING } from '../analysis/lane-shape.ts';
import { Shapes } from '../analysis/shapes.ts';
import { Func, Parameter } from '../ir/nodes.ts';
import type { Type } from '../ir/types.ts';
import { bool, scalarOf, u32, vector } from '../ir/types.ts';
import { SimplifyingBuilder } from '../passes/simplifying-builder.ts';
import { Lanes } from './lanes.ts';
import type { PhaseContext } from './phase-code.ts';
import { vectoriseBody } from './vectoriser.ts';

export function vectoriseCallee({ narrow: width, privates, callees }: PhaseContext, callee: Func): Func {
  const widen = (type: Type) => vector(scalarOf(type), width);
  const [mask, position] = [new Parameter(vector(bool, width), 'mask'), new Parameter(u32, 'position')];
  const parameters = callee.parameters.map((parameter) => new Parameter(widen(parameter.type), parameter.name));
  const func = new Func(callee.name, [mask, position, ...parameters], callee.resultTypes.map(widen));
  const builder = new SimplifyingBuilder(func.body);
  const shapes = new Shapes(callee, { across: width, parameters: parameters.map(() => VARYING) });
  const lanes = new Lanes(builder, shapes, width, mask);
  callee.parameters.forEach((parameter, index) => lanes.define(parameter, parameters[index]));
  const results = vectoriseBody({ lanes, position, privates, callees, hot: false }, callee.body);
  if (builder.reachable && callee.body.end.form === 'return') builder.return(results);
  else if (builder.reachable) builder.unreachable();
  return func;
}
