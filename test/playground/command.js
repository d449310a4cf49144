import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const COMMAND = fileURLToPath(new URL('../../dist/heddle.cjs', import.meta.url));

/** Starts `heddle playground` on a free port. */
export async function startPlayground() {
  const child = spawn(process.execPath, [COMMAND, 'playground', '--port', '0'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  for await (const line of createInterface(child.stdout)) {
    const close = () => {
      child.kill();
      return exited;
    };
    return { url: /http:\S+/.exec(line)[0], close };
  }
  throw new Error('the playground did not start');
}
