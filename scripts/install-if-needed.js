/** Lets `npm start` and `npm test` work on a fresh clone. It uses nothing but Node and npm. */
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const { dependencies, devDependencies } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'));
const isInstalled = (name) => existsSync(new URL(`node_modules/${name}/package.json`, root));

if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  console.error('Installing dependencies...');
  const npm = [process.env.npm_execpath, 'ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'];
  // Standard output is kept for the results of the command that follows.
  execFileSync(process.execPath, npm, { cwd: root, stdio: ['ignore', process.stderr, process.stderr] });
}
