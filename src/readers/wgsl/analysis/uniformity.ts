/** The specification's uniformity analysis, which proves that every invocation reaches each collective operation. */

import { type Diagnostic, diagnostic, HeddleError } from '../../../base/diagnostics.ts';
import type { Parameter, UserFunction } from '../tree.ts';
import { FlowAnalysis } from './flow.ts';
import { leavesOf, Node, nonUniform } from './graph.ts';
import { type Requirement, type Summary, ValueAnalysis } from './values.ts';

function inputNode(parameter: Parameter, { stage }: UserFunction): Node {
  const { type, name, span } = parameter;
  const isUniform = (type.kind === 'struct' ? type.members : [parameter]).every(
    ({ io }) =>
      io?.builtin === 'workgroup_id' ||
      io?.builtin === 'num_workgroups' ||
      (io?.builtin === 'subgroup_size' && stage === 'compute'),
  );
  return !stage || isUniform ? new Node() : nonUniform(`the input '${name}'`, span);
}

/** Reports the requirements that fail, and gives those that are left for callers to meet. */
function checkRequirements(
  requirements: readonly Requirement[],
  inputs: ReadonlySet<Node>,
  warnings: Diagnostic[],
): Requirement[] {
  const seen = new Set<Node>();
  const inherited: Requirement[] = [];
  for (const severity of ['error', 'warning', 'info']) {
    for (const requirement of requirements.filter((candidate) => candidate.severity === severity)) {
      const leaves = leavesOf(requirement.node, seen);
      const origin = leaves.find((leaf) => leaf.origin)?.origin;
      for (const node of leaves) if (inputs.has(node)) inherited.push({ ...requirement, node });
      if (!origin) continue;
      const report = [
        diagnostic(requirement.severity, requirement.message, requirement.span),
        diagnostic('info', `${origin.what} may differ between invocations`, origin.span),
      ];
      if (severity === 'error') throw new HeddleError('invalid-shader', report);
      warnings.push(...report);
    }
  }
  return inherited;
}

function summarize(
  source: UserFunction,
  summaries: ReadonlyMap<UserFunction, Summary>,
  warnings: Diagnostic[],
): Summary {
  const { parameters } = source;
  const values = new ValueAnalysis(summaries);
  const flow = new FlowAnalysis(values);
  const inputs = {
    start: new Node(),
    parameters: parameters.map((parameter) => inputNode(parameter, source)),
    pointees: parameters.map(() => new Node()),
  };
  parameters.forEach((parameter, i) => {
    values.names.set(parameter, inputs.parameters[i]);
    if (parameter.type.kind !== 'pointer' || parameter.type.space !== 'function') return;
    values.contents.set(parameter, inputs.pointees[i]);
    flow.finalPointees.set(parameter, new Node());
  });
  flow.analyzeBody(source.body, inputs.start);

  const supplied = new Set([inputs.start, ...inputs.parameters, ...inputs.pointees]);
  const reduce = (node: Node) => {
    const leaves = leavesOf(node);
    const origin = leaves.find((leaf) => leaf.origin);
    return origin ? [origin] : leaves.filter((leaf) => supplied.has(leaf));
  };
  return {
    inputs,
    requirements: checkRequirements(values.requirements, supplied, warnings),
    result: reduce(flow.result),
    pointees: parameters.map((parameter) => {
      const final = flow.finalPointees.get(parameter);
      return final && reduce(final);
    }),
  };
}

/** The functions that reach a collective operation, and all that those call. */
function relevantFunctions(functions: readonly UserFunction[]): UserFunction[] {
  const relevant = new Set<UserFunction>();
  for (const source of functions) {
    if (source.facts.needsUniformity || source.facts.calls.some(({ callee }) => relevant.has(callee)))
      relevant.add(source);
  }
  for (const { facts } of relevant) for (const { callee } of facts.calls) relevant.add(callee);
  return functions.filter((source) => relevant.has(source));
}

/** `functions` has callees first. Throws for a failure whose severity is `error`, and gives the milder ones. */
export function checkUniformity(functions: readonly UserFunction[]): Diagnostic[] {
  const warnings: Diagnostic[] = [];
  const summaries = new Map<UserFunction, Summary>();
  for (const source of relevantFunctions(functions)) summaries.set(source, summarize(source, summaries, warnings));
  return warnings;
}
