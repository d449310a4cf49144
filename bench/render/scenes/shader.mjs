// One triangle over the whole screen, whose shader marches rays through a distance field.
import { singleDraw } from '../single-draw.mjs';

export const prepare = (device, canvas) =>
  singleDraw(device, canvas, { name: 'shader', record: (pass) => pass.draw(3) });
