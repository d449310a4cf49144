/** A random sequence of calls, which would be valid but for those that are spoiled and for some accidents. */
import { ADAPTER_FEATURES } from '../../../src/webgpu/features.ts';
import { times } from '../../../test/random/generator/random.js';
import { computePass } from './computing.js';
import { copy, map, writeBuffer, writeTexture } from './copying.js';
import { renderPass } from './drawing.js';
import { Script } from './script.js';

function openDevice(script) {
  script.device = script.make('device', {}, 'gpu', 'requestDevice', { requiredFeatures: ADAPTER_FEATURES });
}

function destroySomething(script) {
  const resources = script.handles.filter(({ kind }) => ['buffer', 'texture', 'querySet'].includes(kind));
  if (resources.length === 0) return;
  const resource = script.random.pick(resources);
  script.call(resource, 'destroy');
  resource.isSpent = true;
}

function accident(script, encoder) {
  script.random.choose(
    [6, () => script.repeat()],
    [4, () => destroySomething(script)],
    [encoder && 1, () => script.call(encoder, script.random.pick(['popDebugGroup', 'insertDebugMarker']), 'marker')],
    [0.3, () => script.call(script.device, 'destroy')],
  );
}

function submit(script, meanwhile) {
  const { random } = script;
  const commandBuffers = times(random.between(1, 2), () => {
    const encoder = script.make('encoder', {}, script.device, 'createCommandEncoder', { label: 'commands' });
    times(random.between(1, 3), () => {
      random.pick([copy, copy, computePass, renderPass])(script, encoder, meanwhile);
      meanwhile(encoder);
    });
    return script.make('commandBuffer', {}, encoder, 'finish');
  });
  script.call('queue', 'submit', commandBuffers);
  // What is destroyed now may be in use.
  if (random.chance(0.2)) times(3, () => destroySomething(script));
}

function inErrorScope(script, meanwhile) {
  const { device, random } = script;
  script.call(device, 'pushErrorScope', random.pick(['validation', 'validation', 'out-of-memory', 'internal']));
  step(script, meanwhile);
  script.call(device, 'popErrorScope');
}

function step(script, meanwhile) {
  script.random.choose(
    [8, () => submit(script, meanwhile)],
    [1, () => writeBuffer(script)],
    [2, () => writeTexture(script)],
    [2, () => map(script, meanwhile)],
    [1, () => inErrorScope(script, meanwhile)],
    [1, () => script.make('wait', {}, 'queue', 'onSubmittedWorkDone')],
    [0.4, () => openDevice(script)],
  );
}

export function randomSequence(random, hostility = random.pick([0.005, 0.02, 0.05, 0.15])) {
  const script = new Script(random, hostility);
  const meanwhile = (encoder) => random.chance(hostility) && accident(script, encoder);
  openDevice(script);
  times(random.between(2, 10), () => step(script, meanwhile));
  return script.calls;
}
