// Runs kernel.cl through Heddle's library, with the data resident in its heap.
import { pathToFileURL } from 'node:url';

export const sourceFile = 'kernel.cl';

export async function open({ module, backend, buildOptions, sanitize }) {
  const { alloc, compile } = await import(pathToFileURL(module));
  // This loads the back end, as making a device does for the other engines. It compiles nothing.
  await compile('', { backend });

  async function upload({ buffers, workgroups, workgroupSize: local, repeat }) {
    const resident = buffers.map(({ data }) => alloc(Uint8Array, data.byteLength));
    const global = workgroups.map((count, axis) => count * local[axis]);
    let kernel;

    function restore({ binding, data }) {
      resident[binding].set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    }
    const read = ({ binding, data }) => new data.constructor(resident[binding].slice().buffer);
    async function dispatch() {
      for (let i = 0; i < repeat; i++) {
        const { findings } = await kernel.run(resident, { global, local });
        if (findings?.length) throw new Error(`${findings[0].kind}: ${findings[0].message}`);
      }
    }

    buffers.forEach(restore);
    return {
      async compile(source) {
        kernel = (await compile(source, { language: 'opencl', backend, buildOptions, sanitize })).kernel();
      },
      dispatch,
      restore,
      read,
      async dispatchAndRead(buffer) {
        await dispatch();
        return read(buffer);
      },
    };
  }

  const engine = sanitize ? 'sanitiser' : `library on ${backend}`;
  return { description: `Heddle's ${engine}, OpenCL C ${buildOptions}`.trim(), upload };
}
