/** The shortest way into compiled code: one call on this thread, with no job, no plan and no way to stop it. */
import { now } from '../host/clock.ts';
import type { Triple } from '../ir/module.ts';
import { argumentBytes, writeArguments } from './argument-block.ts';
import type { Code } from './code.ts';
import type { PlacedBindings } from './placement.ts';
import { workgroupTotal } from './request.ts';
import { Scratch } from './scratch.ts';

const block = new Scratch();
const scratch = new Scratch();

/** Takes over the bindings, and frees them. Gives the milliseconds that the code ran for. */
export function runAlone(code: Code, bindings: PlacedBindings, workgroups: Triple): number {
  try {
    const entry = code.link();
    const address = block.reserve(argumentBytes(bindings));
    writeArguments(address, code, bindings, workgroups);
    const start = now();
    entry(address, scratch.reserve(code.compiled.scratchBytes), 0, 0, 0, workgroupTotal(workgroups));
    const milliseconds = now() - start;
    bindings.copyBack();
    return milliseconds;
  } finally {
    scratch.trim();
    bindings.free();
  }
}
