/** `node --import heddle/register app.js` gives WebGPU to a program that knows nothing of Heddle. */
import { install } from './index.ts';

install();
