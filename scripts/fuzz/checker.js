/** The inside of a sandbox: checks each input that it is sent, under a watchdog. */
import { Worker } from 'node:worker_threads';
import { HeddleError } from '../../src/base/diagnostics.ts';
import { Random } from '../../test/random/generator/random.js';

const USUAL_PATIENCE = 10;
const MOST_BYTES = 3 * 2 ** 30;
/** For a promise that never settles, which takes no processor time. */
const LONGEST_WAIT_MS = 120_000;
/** What a JavaScript engine says of a bug, and what Heddle says of a stack overflow. A check starts on an empty stack. */
const SIGNS_OF_BUG = /Cannot read propert|is not iterable|Maximum call stack|left of the JavaScript stack/;

/**
 * A thread runs this function's text. It counts processor time, so a busy machine makes no hangs. `current` holds the
 * number of the check in progress, or 0.
 */
function watch({ current, patience, mostBytes }, writeSync) {
  const seconds = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
  const end = (reason) => {
    writeSync(2, `FATAL ERROR: ${reason}\n`);
    process.kill(process.pid, 'SIGKILL');
  };
  let [watched, since] = [0, 0];
  setInterval(() => {
    const check = Atomics.load(current, 0);
    if (check === 0 || check !== watched) [watched, since] = [check, seconds()];
    if (seconds() - since > patience) end(`no answer in ${patience} s`);
    if (process.memoryUsage.rss() > mostBytes) end('too much memory');
  }, 250);
}

/** A `HeddleError` that only wraps a bug is no refusal. */
export function isRefusal(error) {
  return error instanceof HeddleError && !SIGNS_OF_BUG.test(error.message.split('\n')[0]);
}

/** Two faults are taken for one if their messages have one shape and they were thrown in the same function. */
function faultOf(error) {
  const description = String(error?.stack ?? error);
  const shape = description.split('\n')[0].replace(/'[^']*'|"[^"]*"|[%@][\w.]+|<.*>|\d+/g, '_');
  const [, thrower = ''] = /^ +at (?:async )?(\S+) \(/m.exec(description) ?? [];
  return { signature: `${shape.slice(0, 100)} in ${thrower}`, description };
}

async function outcomeOf(target, { input, choices }) {
  let timer;
  const stall = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error('the check never settled')), LONGEST_WAIT_MS);
  });
  try {
    await Promise.race([target.check(new Uint8Array(input), new Random(choices)), stall]);
    return {};
  } catch (error) {
    return isRefusal(error) ? { refusal: error.message } : { fault: faultOf(error) };
  } finally {
    clearTimeout(timer);
  }
}

export function serve(target) {
  const current = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { current, patience: target.patience ?? USUAL_PATIENCE, mostBytes: MOST_BYTES };
  const code = `(${watch})(require('node:worker_threads').workerData, require('node:fs').writeSync)`;
  new Worker(code, { eval: true, workerData }).unref();
  let checks = 0;
  process.on('disconnect', () => process.exit());
  process.on('message', async (testCase) => {
    Atomics.store(current, 0, ++checks);
    const outcome = await outcomeOf(target, testCase);
    Atomics.store(current, 0, 0);
    process.send({ outcome, usage: process.cpuUsage() });
  });
}
