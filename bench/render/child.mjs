// The child process: holds one engine and one scene, and answers the parent's commands.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serve, timed, WrongResult } from '../lib/serve.mjs';
import { pictureError, writePicture } from './pictures.mjs';
import { openStage, POSES } from './stage.mjs';

const MOST_ERROR = { mean: 1.5, far: 0.02 };

let stage, task;

const referencePath = ({ references, scene }, pose) => join(references, `${scene}-${pose}.rgba`);

async function verify() {
  const { pose, data } = await stage.picture();
  if (!task.references) return;
  const { mean, far } = pictureError(data, readFileSync(referencePath(task, pose)));
  if (mean <= MOST_ERROR.mean && far <= MOST_ERROR.far) return;
  throw new WrongResult(
    `the mean error is ${mean.toFixed(2)}/255, and ${(100 * far).toFixed(2)}% of pixels are far off`,
  );
}

serve({
  async drawReferences(given) {
    const { frame, picture } = await openStage(given.engine.settings, given.scene);
    for (let pose = 0; pose < POSES; pose++) {
      if (pose > 0) await frame();
      writeFileSync(referencePath(given, pose), (await picture()).data);
    }
  },

  /** Opens the engine, and draws and verifies the first frame. */
  async start(given) {
    task = given;
    const { engine, scene, pictures } = task;
    stage = await openStage(engine.settings, scene);
    if (pictures) writePicture(join(pictures, `${scene}-${engine.label}.png`), await stage.picture());
    await verify();
    return { startup: stage.startup, cold: stage.cold };
  },

  /** Times frames for about `ms`, at least one, and verifies the last. */
  async frames({ ms }) {
    const samples = [];
    const end = performance.now() + ms;
    do samples.push(await timed(stage.frame));
    while (performance.now() < end);
    await verify();
    return samples;
  },
});
