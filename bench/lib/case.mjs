// What a kernel's case.mjs describes, in Node or in a page.
import * as kit from './kit.mjs';

export function describeProblem(describe, scale) {
  const problem = describe(scale, kit);
  const threeD = ([x, y = 1, z = 1]) => [x, y, z];
  const buffers = Object.entries(problem.buffers).map(([name, buffer], binding) => ({ name, binding, ...buffer }));
  return {
    repeat: 1,
    ...problem,
    workgroupSize: threeD(problem.workgroupSize),
    workgroups: threeD(problem.workgroups),
    buffers,
    written: buffers.filter(({ role }) => role === 'output' || role === 'inout'),
  };
}

/** The arrays by name, as the plain JavaScript implementation leaves them. */
export function runReference(problem) {
  const arrays = Object.fromEntries(problem.buffers.map(({ name, data }) => [name, data]));
  for (const { name, data } of problem.written) arrays[name] = data.slice();
  for (let i = 0; i < problem.repeat; i++) problem.reference(arrays);
  return arrays;
}
