import Module from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

/**
 * The bundle's first line, then V8's bytecode for all of it. V8 would otherwise parse the bundle at every start, and
 * each function again when it is first called, which is much of the time of a first compile.
 */
export function createCodeCache(bundle) {
  setFlagsFromString('--no-lazy');
  const script = new Script(Module.wrap(bundle));
  // V8 accepts a cache only under the flags that it was saved with.
  setFlagsFromString('--lazy');
  return Buffer.concat([Buffer.from(bundle.slice(0, bundle.indexOf('\n') + 1)), script.createCachedData()]);
}
