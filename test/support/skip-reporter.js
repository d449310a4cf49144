/** Says which tests were skipped. Under CI every tool is installed, so there a skip fails the run. */
export class SkipReporter {
  #isFiltered = false;

  onInit(vitest) {
    this.#isFiltered = vitest.config.testNamePattern !== undefined;
  }

  onTestRunEnd(modules) {
    const skipped = new Set(modules.flatMap((module) => [...module.children.allTests('skipped')].map(describeSkip)));
    if (skipped.size === 0 || this.#isFiltered) return;
    console.error(`Skipped${process.env.CI ? ', which CI does not allow' : ''}:`);
    for (const description of skipped) console.error(`  ${description}`);
    if (process.env.CI) process.exitCode = 1;
  }
}

/** The reason if one was given, or else the outermost skipped title, which names the missing tool. */
function describeSkip(test) {
  let outermost = test;
  while (outermost.parent.type === 'suite' && outermost.parent.state() === 'skipped') outermost = outermost.parent;
  return `${test.module.relativeModuleId}: ${test.result().note ?? outermost.fullName}`;
}
