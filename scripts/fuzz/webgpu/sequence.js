/** A random sequence of calls that are valid, unless they use what has just been destroyed. */
import { describeEnvironment } from '../../../src/runtime/index.ts';
import { ADAPTER_FEATURES } from '../../../src/webgpu/features.ts';
import { times } from '../../../test/random/generator/random.js';
import { computePass } from './computing.js';
import { copy, map, writeBuffer, writeTexture } from './copying.js';
import { renderPass } from './drawing.js';
import { Script } from './script.js';

/** The flags of its `GPU` follow the descriptor. */
function openDevice(script) {
  const { random } = script;
  const hasLlvm = describeEnvironment().backends.some(({ name, available }) => name === 'llvm' && available);
  const flags = [
    `backend=${random.chance(0.15) && hasLlvm ? 'llvm' : 'wasm'}`,
    `effort=${random.pick(['auto', 'auto', 'auto', 'full', 'specialized'])}`,
    `threads=${random.between(1, 2)}`,
    'cache=false',
  ];
  script.device = script.make('device', {}, 'gpu', 'requestDevice', { requiredFeatures: ADAPTER_FEATURES }, flags);
}

function destroySomething(script) {
  const resources = script.handles.filter(({ kind }) => ['buffer', 'texture', 'querySet'].includes(kind));
  if (resources.length === 0) return;
  const resource = script.random.pick(resources);
  script.call(resource, 'destroy');
  resource.isSpent = true;
}

function submit(script) {
  const { random } = script;
  const commandBuffers = times(random.between(1, 2), () => {
    const encoder = script.make('encoder', {}, script.device, 'createCommandEncoder', { label: 'commands' });
    times(random.between(1, 3), () => {
      random.pick([copy, copy, computePass, renderPass])(script, encoder);
    });
    return script.make('commandBuffer', {}, encoder, 'finish');
  });
  script.call('queue', 'submit', commandBuffers);
  // What is destroyed now may be in use.
  if (random.chance(0.2)) times(3, () => destroySomething(script));
}

function inErrorScope(script) {
  const { device, random } = script;
  script.call(device, 'pushErrorScope', random.pick(['validation', 'validation', 'out-of-memory', 'internal']));
  step(script);
  script.call(device, 'popErrorScope');
}

function step(script) {
  script.random.choose(
    [8, () => submit(script)],
    [1, () => writeBuffer(script)],
    [2, () => writeTexture(script)],
    [2, () => map(script)],
    [1, () => inErrorScope(script)],
    [1, () => script.make('wait', {}, 'queue', 'onSubmittedWorkDone')],
    [0.4, () => openDevice(script)],
  );
}

export function randomSequence(random) {
  const script = new Script(random);
  openDevice(script);
  times(random.between(2, 8), () => step(script));
  return script.calls;
}
