/** Declarations of functions and entry points. */
import { checkLimit } from '../../../base/limits.ts';
import type { Stage } from '../../../ir/module.ts';
import { fail } from '../errors.ts';
import type * as ast from '../syntax/ast.ts';
import { type Expression, NEXT, OVERRIDE, type Parameter, type StageIo, type UserFunction } from '../tree.ts';
import { commonLeaf, CONSTRUCTIBLE, I32, isIn, isInteger, type Type, U32, VOID } from '../types.ts';
import { type Attributes, filtersUnder, gatherAttributes } from './attributes.ts';
import { type Context, emptyFacts } from './context.ts';
import { checkValue } from './expressions.ts';
import { checkStageInterface, checkStageIo, IO_ATTRIBUTES } from './stage-io.ts';
import { checkBlock } from './statements.ts';
import { checkType } from './type-names.ts';
import { convert, requirePhase, typesOf } from './values.ts';

function checkStage(attributes: Attributes, declaration: ast.FunctionDeclaration): Stage | undefined {
  const stages = (['compute', 'vertex', 'fragment'] as const).filter((stage) => attributes[stage]);
  if (stages.length > 1) fail('a function can be the entry point of only one stage', declaration.span);
  const { compute, workgroup_size: size } = attributes;
  if (compute && !size) fail("a compute shader needs '@workgroup_size'", declaration.span);
  if (size && !compute) fail("'@workgroup_size' needs '@compute'", size.span);
  return stages.at(0);
}

function checkWorkgroupSize(context: Context, { args, span }: ast.Attribute): Expression[] {
  const sizes = args.map((size) => requirePhase(checkValue(context, size), OVERRIDE, 'a workgroup size'));
  const type = sizes.every((size) => isInteger(size.type)) && commonLeaf(typesOf(sizes), [I32, U32]);
  if (!type) fail('the workgroup sizes must be all i32 or all u32', span);
  return sizes.map((given) => {
    const size = convert(context, given, type);
    return size.kind === 'constant' && Number(size.value) < 1
      ? fail('a workgroup size must be at least 1', size.span)
      : size;
  });
}

function checkIo(
  context: Context,
  list: readonly ast.Attribute[],
  type: Type,
  stage: Stage | undefined,
): StageIo | undefined {
  const place = stage ? 'a parameter or a return type' : 'a function that is not an entry point';
  return checkStageIo(context, gatherAttributes(list, stage ? IO_ATTRIBUTES : [], place), type);
}

function checkParameter(context: Context, declaration: ast.Parameter, stage: Stage | undefined): Parameter {
  const { name, span, attributes } = declaration;
  const type = checkType(context, declaration.type);
  if (!isIn(type, CONSTRUCTIBLE) && !['pointer', 'texture', 'sampler'].includes(type.kind)) {
    fail(`a parameter cannot be of type '${type.name}'`, declaration.type.span);
  }
  const parameter: Parameter = { kind: 'parameter', name, span, type, io: checkIo(context, attributes, type, stage) };
  context.locals.set(declaration, parameter);
  return parameter;
}

export function checkFunction(context: Context, declaration: ast.FunctionDeclaration): UserFunction {
  const { name, span, result } = declaration;
  const allowed = ['compute', 'vertex', 'fragment', 'workgroup_size', 'must_use', 'diagnostic'] as const;
  const attributes = gatherAttributes(declaration.attributes, allowed, 'a function');
  const stage = checkStage(attributes, declaration);
  const workgroupSize = attributes.workgroup_size && checkWorkgroupSize(context, attributes.workgroup_size);
  checkLimit('number of parameters', declaration.parameters.length, span);
  const parameters = declaration.parameters.map((parameter) => checkParameter(context, parameter, stage));
  const type = result ? checkType(context, result.type) : VOID;
  if (result && !isIn(type, CONSTRUCTIBLE)) fail(`a function cannot return '${type.name}'`, result.type.span);
  if (attributes.must_use && !result) fail("'@must_use' needs a return type", attributes.must_use.span);
  const resultIo = result && checkIo(context, result.attributes, type, stage);

  const { filters } = context;
  const facts = emptyFacts();
  context.facts = facts;
  context.returnType = type;
  context.filters = filtersUnder(context, declaration.attributes);
  const body = checkBlock(context, declaration.body);
  context.filters = filters;
  if (result && body.behavior & NEXT) fail(`'${name}' can reach its end without returning a value`, span);

  const mustUse = attributes.must_use !== undefined;
  const checked: UserFunction = {
    kind: 'function',
    name,
    span,
    type,
    parameters,
    resultIo,
    mustUse,
    isEmpty: declaration.body.statements.length === 0,
    stage,
    workgroupSize,
    body,
    facts,
  };
  if (stage) checkStageInterface(checked, stage);
  return checked;
}
