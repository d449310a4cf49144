import { compile } from '../../src/api/index.ts';
import { createPipeline, findEntryPoint } from '../../src/compiler/shader.ts';
import { bindingInputs } from './bindings.ts';
import type { Job, JobContext } from './job.ts';
import { outputsOf, valuesOf } from './job.ts';
import { LINE_SIZE, PICTURE_SIZE, sizeOf } from './sizes.ts';

export async function kernelJob(context: JobContext): Promise<Job> {
  const { source, module, name, options } = context;
  const { workgroupSize, bindings } = createPipeline(
    module,
    findEntryPoint(module, 'compute', name),
    options.constants,
  );
  const [, height, depth] = workgroupSize;
  const isFlat = height > 1 || bindings.some(({ type }) => type.kind === 'handle');
  const size = sizeOf(context, {
    key: 'size',
    label: 'Invocations',
    hint: `in workgroups of ${workgroupSize.join('×')}`,
    fallback: depth > 1 ? '16x16x16' : isFlat ? PICTURE_SIZE : LINE_SIZE,
  });
  const kernel = (await compile(source, options)).kernel(name);
  return {
    sizes: [size.field],
    inputs: bindingInputs(bindings, size.likely),
    async run(given, { onPrint, onFindings }) {
      const { findings = [] } = await kernel.run(valuesOf(given), { invocations: size.read(), onPrint });
      onFindings(findings);
      return () => outputsOf(given);
    },
  };
}
