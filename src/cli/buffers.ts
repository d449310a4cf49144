/** The buffers of a command that runs something: from `--bind`, and to `--out` or standard output. */
import { resolve } from 'node:path';
import type { Bindings } from '../api/index.ts';
import { isWritable } from '../api/textures.ts';
import type { Pipeline } from '../compiler/shader.ts';
import { formatJson } from '../formats/json.ts';
import { printText } from '../host/system.ts';
import type { Variable } from '../ir/values.ts';
import type { PrintListener } from '../runtime/request.ts';
import { UsageError } from './arguments.ts';
import type { BoundBuffer, DataFile, DataSource, Loaded, SizeHints } from './data.ts';
import { encoderFor, loadBuffer } from './data.ts';
import { checkWritable, writeFile } from './files.ts';
import { findBinding } from './kernel.ts';
import { loadHandle } from './textures.ts';

export type Buffers = ReadonlyMap<Variable, Loaded>;

export function loadBuffers(pipeline: Pipeline, bind: Iterable<readonly [string, DataSource]>): Buffers {
  const buffers = new Map<Variable, Loaded>();
  for (const [key, source] of bind) {
    const variable = findBinding(pipeline, key);
    const { name, type } = variable;
    if (buffers.has(variable)) throw new UsageError(`'${name}' is bound twice`);
    buffers.set(
      variable,
      type.kind === 'handle' ? loadHandle(name, type, source) : loadBuffer(name, type.layout, source),
    );
  }
  return buffers;
}

export const valueOf = (loaded: Loaded): object => loaded.value ?? (loaded as BoundBuffer).bytes;

export function bindingsOf(buffers: Buffers): Bindings {
  return Object.fromEntries([...buffers.values()].map((loaded) => [loaded.name, valueOf(loaded)]));
}

const mayChange = ({ type, writable }: Variable) => (type.kind === 'handle' ? isWritable(type.handle) : writable);

export function writtenOf(pipeline: Pipeline, buffers: Buffers): BoundBuffer[] {
  const inputs = pipeline.entryPoint.signature?.arguments
    .filter(({ isConst }) => isConst)
    .map(({ variable }) => variable);
  return [...buffers].flatMap(([variable, buffer]) =>
    'bytes' in buffer && mayChange(variable) && pipeline.bindings.includes(variable) && !inputs?.includes(variable)
      ? buffer
      : [],
  );
}

/** Checks now all that can be checked, and gives what will write the files after the run. */
export function planFiles(files: readonly { buffer: BoundBuffer; file: DataFile }[], hints: SizeHints): () => void {
  const paths = new Set<string>();
  const encoders = files.map(({ buffer, file }) => {
    if (paths.has(resolve(file.path))) throw new UsageError(`two outputs would go to ${file.path}`);
    paths.add(resolve(file.path));
    checkWritable(file.path);
    return encoderFor(buffer, file, hints);
  });
  return () => {
    const encoded = encoders.map((encode) => encode());
    for (const [index, { file }] of files.entries()) writeFile(file.path, encoded[index]);
  };
}

export function printBuffers(buffers: readonly BoundBuffer[]): void {
  const members = buffers.map(({ name, layout, bytes }) => `${JSON.stringify(name)}:${formatJson(layout, bytes)}`);
  process.stdout.write(`{${members.join(',')}}\n`);
}

/** For what a shader prints. Where no files are written, standard output carries the results. */
export function printerBeside(files: readonly unknown[]): PrintListener {
  return (text, isCut) => printText(text, isCut, files.length > 0 ? 'stdout' : 'stderr');
}
