import { readFileSync } from 'node:fs';
import { BaseSequencer } from 'vitest/node';

const STARTS_PROGRAMS = /child_process|\/command\.js|hasSpirvTools|hasClang|hasChromium/;

/**
 * Files that start programs go first, because a fork costs more as the shared process grows. Files with a process of
 * their own are short, so they go last and let the workers end together.
 */
export class Sequencer extends BaseSequencer {
  async sort(files) {
    const turns = new Map(files.map((file) => [file, turnOf(file)]));
    return (await super.sort(files)).sort((a, b) => turns.get(a) - turns.get(b));
  }
}

function turnOf({ project, moduleId }) {
  if (project.config.isolate) return 2;
  return STARTS_PROGRAMS.test(readFileSync(moduleId, 'utf8')) ? 0 : 1;
}
