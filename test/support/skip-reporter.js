/** CI installs every tool but NVIDIA's. */
const MAY_SKIP = /\(needs nvcc\)/;

/** Says which tests were skipped. Under CI a skip fails the run. */
export class SkipReporter {
  #isFiltered = false;

  onInit(vitest) {
    this.#isFiltered = vitest.config.testNamePattern !== undefined;
  }

  onTestRunEnd(modules) {
    const skipped = new Set(modules.flatMap((module) => [...module.children.allTests('skipped')].map(describeSkip)));
    if (skipped.size === 0 || this.#isFiltered) return;
    const isRefused = process.env.CI && [...skipped].some((description) => !MAY_SKIP.test(description));
    console.error(`Skipped${isRefused ? ', which CI does not allow' : ''}:`);
    for (const description of skipped) console.error(`  ${description}`);
    if (isRefused) process.exitCode = 1;
  }
}

/** The reason if one was given, or else the outermost skipped title, which names the missing tool. */
function describeSkip(test) {
  let outermost = test;
  while (outermost.parent.type === 'suite' && outermost.parent.state() === 'skipped') outermost = outermost.parent;
  return `${test.module.relativeModuleId}: ${test.result().note ?? outermost.fullName}`;
}
