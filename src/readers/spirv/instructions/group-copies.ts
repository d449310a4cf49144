/**
 * `async_work_group_copy` and its strided form. The invocations share the elements out and copy them at once, so an
 * event means nothing, and waiting for one is a barrier.
 */
import type { BarrierCheck } from '../../../ir/checks.ts';
import { remark } from '../../../ir/checks.ts';
import { INTEGER } from '../../../ir/ops/definition.ts';
import { scalarOf, voidType } from '../../../ir/types.ts';
import { addressAt, advance, copyAt, pointeeAt } from './addresses.ts';
import type { EffectReaders, Emitter, ValueReader, ValueReaders } from './emitter.ts';

const [SCOPE, DESTINATION, SOURCE, COUNT, STRIDE, EVENT] = [0, 1, 2, 3, 4, 5];
const WORKGROUP_SCOPE = 2;
/** No memory has more. */
const MOST_ELEMENTS = 2 ** 31;

/** A copy may go either way, so waiting orders both memories. */
const WAIT: BarrierCheck = {
  kind: 'barrier',
  name: 'wait_group_events',
  scope: 'workgroup',
  orders: ['workgroup', 'storage'],
};

function checkScope(emitter: Emitter): void {
  if (emitter.fixed(SCOPE) !== WORKGROUP_SCOPE)
    emitter.instruction.refuse('a copy by a group other than the workgroup');
}

const copy: ValueReader = (emitter, type) => {
  checkScope(emitter);
  const { types, workItems } = emitter.globals;
  const [to, from] = [addressAt(emitter, DESTINATION), addressAt(emitter, SOURCE)];
  const { size, align } = pointeeAt(emitter, DESTINATION).layout;
  const gathers = types.targetOf(emitter.instruction, emitter.word(DESTINATION)).storage === 'Workgroup';
  const stride = emitter.value(STRIDE, INTEGER);
  const count = emitter.apply('min', emitter.index(COUNT), MOST_ELEMENTS);
  const sizes = workItems.load(emitter, 'WorkgroupSize');
  const invocations = [0, 1, 2].map((axis) => emitter.extract(sizes, axis)).reduce((a, b) => emitter.mul(a, b));
  emitter.count(workItems.load(emitter, 'LocalInvocationIndex'), count, invocations, (element) => {
    const dense = emitter.convert(element, scalarOf(stride.type));
    const strided = emitter.mul(dense, stride);
    const [toIndex, fromIndex] = gathers ? [dense, strided] : [strided, dense];
    copyAt(emitter, advance(emitter, to, toIndex, size), advance(emitter, from, fromIndex, size), size, align);
  });
  return emitter.typed(EVENT, type);
};

export const groupCopyReaders = (): ValueReaders => ({ GroupAsyncCopy: copy });

export const groupCopyEffects = (): EffectReaders => ({
  GroupWaitEvents: (emitter) => {
    checkScope(emitter);
    remark(emitter.emit('barrier', voidType, [], 'workgroup'), WAIT);
  },
});
