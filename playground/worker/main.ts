/** The worker's entry point. All compiling and running happens in one of these, so the page never waits. */
import type { Answer, Question, Services } from '../protocol.ts';
import { analyse } from './analyse.ts';
import { list } from './list.ts';
import { problemsOf } from './problems.ts';
import { run } from './run.ts';

const services: Services = { analyse, list, run };

async function answer({ id, service, parameters }: Question): Promise<Answer> {
  try {
    return { id, result: await Reflect.apply(services[service], undefined, parameters) };
  } catch (error) {
    return { id, failure: problemsOf(error)[0].message };
  }
}

addEventListener('message', ({ data }: MessageEvent<Question>) => void answer(data).then((told) => postMessage(told)));
