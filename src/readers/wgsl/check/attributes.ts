/** Which attributes may stand where, their arguments, and the filters that `@diagnostic` sets. */
import { evaluate } from '../constant/evaluate.ts';
import { fail } from '../errors.ts';
import type * as ast from '../syntax/ast.ts';
import { CONST } from '../tree.ts';
import { isInteger } from '../types.ts';
import type { Context, DiagnosticFilters } from './context.ts';
import { checkValue } from './expressions.ts';
import { concretized, requirePhase } from './values.ts';

/** The least and the most arguments of each attribute. */
const ARITIES = {
  align: [1, 1],
  binding: [1, 1],
  blend_src: [1, 1],
  builtin: [1, 1],
  compute: [0, 0],
  diagnostic: [2, 2],
  fragment: [0, 0],
  group: [1, 1],
  id: [1, 1],
  interpolate: [1, 2],
  invariant: [0, 0],
  location: [1, 1],
  must_use: [0, 0],
  size: [1, 1],
  vertex: [0, 0],
  workgroup_size: [1, 3],
};

export type AttributeName = keyof typeof ARITIES;
export type Attributes = { [name in AttributeName]?: ast.Attribute };

/** Checks which attributes there are and how many arguments they have. `place` names what they are on. */
export function gatherAttributes(
  list: readonly ast.Attribute[],
  allowed: readonly AttributeName[],
  place: string,
): Attributes {
  const attributes: Attributes = {};
  for (const attribute of list) {
    const { span, args, words } = attribute;
    if (!Object.hasOwn(ARITIES, attribute.name)) fail(`there is no attribute '@${attribute.name}'`, span);
    const name = attribute.name as AttributeName;
    if (!allowed.includes(name)) fail(`'@${name}' cannot be applied to ${place}`, span);
    if (attributes[name] && name !== 'diagnostic') fail(`'@${name}' is given twice`, span);
    const [least, most] = ARITIES[name];
    const count = args.length + words.length;
    if (count < least || count > most) {
      fail(`'@${name}' takes ${least === most ? least : `${least} to ${most}`} argument${most === 1 ? '' : 's'}`, span);
    }
    attributes[name] = attribute;
  }
  return attributes;
}

/** The value of an attribute's one integer argument. */
export function integerArgument(
  context: Context,
  { name, args }: ast.Attribute,
  least: number,
  most = Infinity,
): number {
  const what = `the argument of '@${name}'`;
  const argument = requirePhase(checkValue(context, args[0]), CONST, what);
  if (!isInteger(argument.type)) fail(`${what} must be an integer, not '${argument.type.name}'`, argument.span);
  const value = evaluate(concretized(context, argument)) as number;
  if (value < least) fail(`${what} must be at least ${least}`, argument.span);
  if (value > most) fail(`${what} must be at most ${most}`, argument.span);
  return value;
}

const SEVERITIES = ['error', 'warning', 'info', 'off'] as const;
const FILTERABLE_RULES = ['derivative_uniformity', 'subgroup_uniformity'];

/** The filters in force under the `@diagnostic`s of `list`. Only directives may repeat a rule, and must then agree. */
export function filtersUnder(context: Context, list: readonly ast.Attribute[], mayRepeat = false): DiagnosticFilters {
  const added = new Map<string, (typeof SEVERITIES)[number]>();
  for (const { name, words } of list) {
    if (name !== 'diagnostic') continue;
    const [severityName, rule] = words;
    const severity = SEVERITIES.find((candidate) => candidate === severityName.text);
    if (!severity) fail(`expected a severity: ${SEVERITIES.join(', ')}`, severityName);
    if (added.has(rule.text) && !(mayRepeat && added.get(rule.text) === severity)) {
      fail(`there is already a diagnostic filter for '${rule.text}' here`, rule);
    }
    if (!rule.text.includes('.') && !FILTERABLE_RULES.includes(rule.text)) {
      context.warn(`there is no diagnostic rule '${rule.text}'`, rule);
    }
    added.set(rule.text, severity);
  }
  return added.size > 0 ? new Map([...context.filters, ...added]) : context.filters;
}

/** Runs `check` under the attributes of a statement or a block. */
export function underAttributes<Result>(context: Context, list: readonly ast.Attribute[], check: () => Result): Result {
  if (list.length === 0) return check();
  gatherAttributes(list, ['diagnostic'], 'a statement');
  const { filters } = context;
  context.filters = filtersUnder(context, list);
  const result = check();
  context.filters = filters;
  return result;
}
