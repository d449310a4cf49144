/** Runs a sketch once for its results, and again for its time. */
import { describeEnvironment } from '../../src/api/index.ts';
import { FindingsError, FindingsLog } from '../../src/base/findings-log.ts';
import type { Outcome, Sketch } from '../protocol.ts';
import type { Listeners } from './job.ts';
import { problemsOf } from './problems.ts';
import { Session } from './session.ts';

const MOST_REPEATS = 5;
/** In milliseconds. */
const [SLOWEST_TO_REPEAT, TIME_FOR_REPEATS] = [1500, 120];

const DEAF: Listeners = { onPrint: () => undefined, onFindings: () => undefined };

export async function run(sketch: Sketch): Promise<Outcome> {
  const log = new FindingsLog();
  let printed = '';
  const onPrint = (text: string, isCut: boolean) =>
    (printed += isCut ? `${text}(more was printed than is kept)\n` : text);
  try {
    const session = await Session.open(sketch);
    const job = await session.job();
    const runOnce = async (listeners: Listeners) => {
      const given = job.inputs.map((input) => input.read(session.textOf(input)));
      const start = performance.now();
      const results = await job.run(given, listeners);
      return { results, time: performance.now() - start };
    };
    const { results, time: first } = await runOnce({ onPrint, onFindings: log.add });
    const outputs = results();
    const later: number[] = [];
    const end = performance.now() + TIME_FOR_REPEATS;
    const repeats = sketch.sanitize || first > SLOWEST_TO_REPEAT ? 0 : MOST_REPEATS;
    while (later.length < repeats && performance.now() < end) later.push((await runOnce(DEAF)).time);
    const threads = sketch.sanitize ? 1 : describeEnvironment().settings.threads;
    const problems = log.findings.length > 0 ? problemsOf(new FindingsError(log.findings)) : [];
    return { timing: { first, later, threads }, outputs, printed, problems };
  } catch (error) {
    return { outputs: [], printed, problems: problemsOf(error) };
  }
}
