/** All that can be said of a sketch without running it. */
import type { Bindings } from '../../src/api/index.ts';
import { explain } from '../../src/api/index.ts';
import type { Analysis, Field, Sketch } from '../protocol.ts';
import type { Job } from './job.ts';
import { valuesOf } from './job.ts';
import { problemOf, problemsOf } from './problems.ts';
import { Session } from './session.ts';

export async function analyse(sketch: Sketch): Promise<Analysis> {
  let session: Session;
  try {
    session = await Session.open(sketch);
  } catch (error) {
    return { problems: problemsOf(error) };
  }
  const { entries, entry, overrides } = session;
  const warnings = session.warnings.map(problemOf);
  let fields = overrides;
  const form = () => ({ entries, entry: entry?.name, fields: fields.map(plainField) });
  try {
    const job = await session.job();
    fields = [...job.sizes, ...overrides, ...job.inputs];
    if (entry?.kind !== 'kernel') return { problems: warnings, form: form() };
    const options = { entry: entry.name, constants: session.constants, uniforms: uniformsOf(session, job) };
    const [explanation] = (await explain(sketch.source, options)).entryPoints;
    return { problems: warnings, form: form(), explanation };
  } catch (error) {
    return { problems: [...problemsOf(error), ...warnings], form: form() };
  }
}

/** Without its functions, which no message can carry. */
const plainField = ({ key, label, hint, fallback }: Field): Field => ({ key, label, hint, fallback });

function uniformsOf({ textOf }: Session, { inputs }: Job): Bindings {
  return valuesOf(inputs.filter(({ isUniform }) => isUniform).map((input) => input.read(textOf(input))));
}
