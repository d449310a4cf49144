/** A SPIR-V module's words, in the sections that the format orders, and what the module asks of a device. */
import { HeddleError } from '../../base/diagnostics.ts';
import { numberOf } from '../../readers/spirv/grammar.ts';

const MAGIC = 0x07230203;
const MOST_WORDS = 0xffff;
const [LOGICAL_ADDRESSING, GLSL450_MEMORY] = [0, 1];

/** Subgroups came with version 1.3. Nothing else needs more than 1.0 and an extension. */
const SUBGROUP_VERSION = 3;

/** The extensions that bring these capabilities or storage classes. */
const EXTENSIONS = [
  { brings: /^StorageBuffer$/, name: 'SPV_KHR_storage_buffer_storage_class', coreSince: 3 },
  { brings: /Storage.*16/, name: 'SPV_KHR_16bit_storage', coreSince: 3 },
  { brings: /Storage.*8/, name: 'SPV_KHR_8bit_storage', coreSince: 5 },
  { brings: /^DrawParameters$/, name: 'SPV_KHR_shader_draw_parameters', coreSince: 3 },
  { brings: /^DemoteToHelperInvocation$/, name: 'SPV_EXT_demote_to_helper_invocation', coreSince: 6 },
];

export class Section {
  readonly words: number[] = [];

  add(op: string, operands: readonly number[]): void {
    this.#begin(op, operands.length);
    for (const word of operands) this.words.push(word);
  }

  addResult(op: string, type: number, id: number, operands: readonly number[]): void {
    this.#begin(op, operands.length + 2);
    this.words.push(type, id);
    for (const word of operands) this.words.push(word);
  }

  append({ words }: Section): void {
    for (const word of words) this.words.push(word);
  }

  #begin(op: string, length: number): void {
    if (length >= MOST_WORDS)
      throw new HeddleError('unsupported', `SPIR-V's 'Op${op}' holds at most ${MOST_WORDS} words`);
    this.words.push(((length + 1) << 16) | numberOf('Op', op));
  }
}

/** Appends the text to `words`, in UTF-8 and ended by a zero. */
export function withString(words: number[], text: string): number[] {
  const bytes = /^[ -~]*$/.test(text) ? undefined : new TextEncoder().encode(text);
  const { length } = bytes ?? text;
  let word = 0;
  for (let at = 0; at < length; at++) {
    word |= (bytes ? bytes[at] : text.charCodeAt(at)) << (8 * (at & 3));
    if ((at & 3) < 3) continue;
    words.push(word);
    word = 0;
  }
  words.push(word);
  return words;
}

export class Assembly {
  readonly entryPoints = new Section();
  readonly modes = new Section();
  /** Types, constants and the module's variables. */
  readonly declarations = new Section();
  readonly functions = new Section();
  /** The next id. */
  bound = 1;
  usesStorageBuffers = false;
  readonly #names = new Section();
  readonly #decorations = new Section();
  readonly #capabilities = new Set(['Shader']);
  #extendedSet: number | undefined;

  newId(): number {
    return this.bound++;
  }

  /** The id of `GLSL.std.450`. */
  get extendedSet(): number {
    return (this.#extendedSet ??= this.newId());
  }

  require(capability: string): void {
    this.#capabilities.add(capability);
  }

  declareType(op: string, operands: readonly number[]): number {
    const id = this.newId();
    this.declarations.add(op, [id, ...operands]);
    return id;
  }

  declare(op: string, type: number, operands: readonly number[]): number {
    const id = this.newId();
    this.declarations.addResult(op, type, id, operands);
    return id;
  }

  name(id: number, name: string | undefined): void {
    if (name) this.#names.add('Name', withString([id], name));
  }

  nameMember(struct: number, index: number, name: string): void {
    this.#names.add('MemberName', withString([struct, index], name));
  }

  decorate(id: number, decoration: string, ...parameters: number[]): void {
    this.#decorations.add('Decorate', [id, numberOf('Decoration', decoration), ...parameters]);
  }

  decorateMember(struct: number, index: number, decoration: string, ...parameters: number[]): void {
    this.#decorations.add('MemberDecorate', [struct, index, numberOf('Decoration', decoration), ...parameters]);
  }

  finish(): Uint8Array {
    const { entryPoints, modes, declarations, functions } = this;
    const sections = [this.#preamble(), entryPoints, modes, this.#names, this.#decorations, declarations, functions];
    const words = new Uint32Array(sections.reduce((sum, section) => sum + section.words.length, 0));
    let at = 0;
    for (const section of sections) {
      words.set(section.words, at);
      at += section.words.length;
    }
    return new Uint8Array(words.buffer);
  }

  #preamble(): Section {
    const section = new Section();
    const minor = this.#capabilities.has('GroupNonUniform') ? SUBGROUP_VERSION : 0;
    section.words.push(MAGIC, (1 << 16) | (minor << 8), 0, this.bound, 0);
    const needs = [...this.#capabilities];
    for (const capability of needs) section.add('Capability', [numberOf('Capability', capability)]);
    if (this.usesStorageBuffers) needs.push('StorageBuffer');
    for (const { brings, name, coreSince } of EXTENSIONS)
      if (minor < coreSince && needs.some((need) => brings.test(need))) section.add('Extension', withString([], name));
    if (this.#extendedSet) section.add('ExtInstImport', withString([this.#extendedSet], 'GLSL.std.450'));
    section.add('MemoryModel', [LOGICAL_ADDRESSING, GLSL450_MEMORY]);
    return section;
  }
}
