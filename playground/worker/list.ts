/** A sketch in the IR, and in other languages. */
import { compile, HeddleError, translate } from '../../src/api/index.ts';
import { printModule } from '../../src/ir/text/printer.ts';
import { enumerant } from '../../src/readers/spirv/grammar.ts';
import type { Listing, ListingName, Sketch } from '../protocol.ts';
import { Session } from './session.ts';

const SPIRV_HEADER_WORDS = 5;

export async function list(sketch: Sketch, name: ListingName): Promise<Listing> {
  const { source } = sketch;
  const { module, entry, constants } = await Session.open(sketch);
  if (name === 'ir') return { text: printModule(module) };
  if (name === 'simd') {
    if (entry?.kind !== 'kernel') throw new HeddleError('unsupported', 'SIMD code is shown only for a compute kernel');
    return { text: (await compile(source, { constants })).kernel(entry.name).emit('ir') };
  }
  if (name === 'spirv') {
    const bytes = await translate(source, { to: name, constants });
    return { text: listInstructions(bytes), bytes };
  }
  if (name !== 'glsl' || module.entryPoints.length < 2)
    return { text: await translate(source, { to: name, constants }) };
  // GLSL has one entry point to a file.
  const files = module.entryPoints.map(
    async ({ name: entry, stage }) =>
      `// ---- The ${stage} shader '${entry}' ----\n${await translate(source, { to: name, entry, constants })}`,
  );
  return { text: (await Promise.all(files)).join('\n') };
}

function listInstructions(bytes: Uint8Array): string {
  const words = new Uint32Array(bytes.slice().buffer);
  const lines = [`// ${bytes.length} bytes. Each line is an instruction, with its operands as words.`];
  for (let at = SPIRV_HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
    const operands = words.subarray(at + 1, at + (words[at] >>> 16));
    lines.push([`Op${enumerant('Op', words[at] & 0xffff).name}`, ...operands].join(' '));
  }
  return lines.join('\n');
}
