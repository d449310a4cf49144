'use strict';
/** Loads core.cjs, from the bytecode that the build saved where that is possible. */
const { readFileSync } = require('node:fs');
const { wrap } = require('node:module');
const { join } = require('node:path');
const { runInThisContext, Script } = require('node:vm');

function loadFromCache() {
  // Jest runs modules in a realm of its own, whose globals are the ones that Heddle must see.
  if (runInThisContext('globalThis') !== globalThis) return undefined;
  let filename, source, cache;
  try {
    filename = join(__dirname, 'core.cjs');
    source = readFileSync(filename, 'latin1');
    cache = readFileSync(join(__dirname, 'core.cache'));
  } catch {
    // A bundler has moved this code away from its files.
    return undefined;
  }
  // V8 checks its own version and flags, and parses the source if they differ, but of the source only the length.
  const firstLine = source.slice(0, source.indexOf('\n') + 1);
  if (cache.toString('latin1', 0, firstLine.length) !== firstLine) return undefined;
  const script = new Script(wrap(source), { filename, cachedData: cache.subarray(firstLine.length) });
  const core = { exports: {} };
  script.runInThisContext()(core.exports, require, core, filename, __dirname);
  return core.exports;
}

module.exports = loadFromCache() ?? require('./core.cjs');
