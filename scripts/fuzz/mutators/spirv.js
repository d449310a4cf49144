/** Mutations of SPIR-V as a list of instructions. Each is an array of its opcode and its operands; the header is first. */
import { enumerant, numberOf } from '../../../src/readers/spirv/grammar.ts';
import { EDGE_WORDS, placeIn, rearranged } from './bytes.js';

const HEADER_WORDS = 5;
const LAST_CORE_OPCODE = 403;
const RESULT_FIRST = /^(Type(?!Forward)\w+|Label|String|ExtInstImport|DecorationGroup)$/;
const NO_RESULT =
  /^(Source\w*|(Member)?Name|(No)?Line|Extension|MemoryModel|EntryPoint|ExecutionMode\w*|Capability|\w*Decorate\w*|TypeForwardPointer|FunctionEnd|(Atomic)?Store|CopyMemory\w*|ImageWrite|\w+Barrier|\w+Merge|Branch\w*|Switch|Kill|Return\w*|Unreachable|Lifetime\w+|ModuleProcessed)$/;
const FOR_DEBUGGING = /^(Source\w*|(Member)?Name|(No)?Line|String|ModuleProcessed)$/;

const nameOf = ([opcode]) => enumerant('Op', opcode).name;
const instruction = (name, ...operands) => [numberOf('Op', name), ...operands];

export function instructionsOf(bytes) {
  const words = Array.from(new Uint32Array(Uint8Array.from(bytes).buffer, 0, bytes.length >>> 2));
  const instructions = [words.slice(0, HEADER_WORDS)];
  for (let at = HEADER_WORDS, length; at < words.length; at += length) {
    length = Math.max(1, words[at] >>> 16);
    instructions.push([words[at] & 0xffff, ...words.slice(at + 1, at + length)]);
  }
  return instructions;
}

export function bytesOf([header = [], ...instructions]) {
  const words = [...header];
  for (const [opcode, ...operands] of instructions) words.push(((operands.length + 1) << 16) | opcode, ...operands);
  return new Uint8Array(Uint32Array.from(words).buffer);
}

const resultPlaces = new Map();

/** Where an instruction has the id that it defines, or 0. With 2, its type comes before. */
function resultPlace(words) {
  if (!resultPlaces.has(words[0]))
    resultPlaces.set(words[0], RESULT_FIRST.test(nameOf(words)) ? 1 : NO_RESULT.test(nameOf(words)) ? 0 : 2);
  return resultPlaces.get(words[0]);
}

const resultOf = (words) => (resultPlace(words) ? words[resultPlace(words)] : undefined);

class Mutation {
  constructor(random, list) {
    let at = placeIn(random, list);
    for (let tries = 0; tries < 3 && FOR_DEBUGGING.test(nameOf(list[at])); tries++) at = placeIn(random, list);
    Object.assign(this, { random, list, at, words: list[at] });
  }

  /** Any operand but the result. */
  operandPlace(words = this.words) {
    const place = this.random.between(1, Math.max(1, words.length - 1));
    return place === resultPlace(words) ? Math.max(1, words.length - 1) : place;
  }

  with(words) {
    return this.list.with(this.at, words);
  }

  changeOperand(change) {
    const place = this.operandPlace();
    return this.with(this.words.toSpliced(place, 1, change(this.words[place] ?? 0)));
  }

  /** Mostly one that is defined a little earlier, and so may be in scope. */
  idWhere(suits) {
    const { random, list, at } = this;
    const among = random.chance(0.8) ? list.slice(1, at) : list;
    const ids = among.filter((words) => resultPlace(words) && suits(words)).map(resultOf);
    return random.pick(random.chance(0.5) ? ids.slice(-4) : ids) ?? 1;
  }

  /** A value of the same type, a type of the same kind, or another label. */
  idLike(id) {
    const old = this.list.find((words) => resultOf(words) === id);
    if (!old) return this.random.between(0, 12);
    const part = resultPlace(old) - 1;
    return this.idWhere((words) => resultPlace(words) === resultPlace(old) && words[part] === old[part]);
  }

  idOf(pattern) {
    return this.idWhere((words) => pattern.test(nameOf(words)));
  }

  anyId() {
    return this.idWhere(() => true);
  }

  freshId() {
    return this.list[0][3] ?? 1;
  }

  /** The header's bound on ids grows by one. */
  withFreshId(list) {
    return list.with(0, list[0].toSpliced(3, 1, this.freshId() + 1));
  }

  /** Puts in a new instruction that takes the result of this one, and stands in for it from there on. */
  interpose(make) {
    const { list, at, words } = this;
    if (resultPlace(words) !== 2 || words.length < 3) return this.with(words.slice(0, -1).concat(0));
    const [, type, result] = words;
    const renamed = words.with(2, this.freshId());
    return this.withFreshId(list.toSpliced(at, 1, renamed, make(type, result, this.freshId())));
  }

  invented(type, result, operand) {
    const { random } = this;
    const opcode = random.between(1, LAST_CORE_OPCODE);
    const { operandCount = random.between(3, 7) } = enumerant('Op', opcode);
    const other = () => random.pick([operand, operand, this.idLike(result), this.anyId(), random.between(0, 3)]);
    return [opcode, type, result, operand, other(), other(), other(), other(), other()].slice(0, operandCount + 1);
  }

  /** One of the donor's instructions, with ids of this module. */
  borrowed(donor, type, result, operand) {
    const [opcode, , , ...rest] = this.random.pick(donor.filter((words) => resultPlace(words) === 2)) ?? this.words;
    const operands = rest.map((word) => this.random.pick([word, operand, operand, this.anyId()]));
    return [opcode, type, result, ...operands];
  }

  /** Goes to the next instruction whose name matches, if there is one. */
  seek(pattern) {
    const found = this.list.findIndex((words, at) => at >= this.at && pattern.test(nameOf(words)));
    if (found > 0) [this.at, this.words] = [found, this.list[found]];
    return this;
  }

  jump() {
    const label = () => this.idOf(/^Label$/);
    const condition = () => this.idOf(/Than|Equal|Logical|True|False/);
    return this.random.choose(
      [3, () => instruction('Branch', label())],
      [4, () => instruction('BranchConditional', condition(), this.words.at(-1), label())],
      [2, () => instruction('Switch', this.idOf(/^(Constant|IAdd|Load)$/), this.words.at(-1), 0, label(), 1, label())],
      [2, () => instruction(this.random.pick(['Return', 'Unreachable', 'Kill']))],
    );
  }

  decorated() {
    const { random } = this;
    const decoration = [random.between(0, 44), ...(random.chance(0.7) ? [random.pick(EDGE_WORDS)] : [])];
    const added = random.chance(0.5)
      ? instruction('Decorate', this.idOf(/^(Type|Variable|SpecConstant|Constant|FunctionParameter)/), ...decoration)
      : instruction('MemberDecorate', this.idOf(/^TypeStruct$/), random.between(0, 2), ...decoration);
    const first = this.list.findIndex((words) => /^(Decorate|Type)/.test(nameOf(words)));
    return this.list.toSpliced(Math.max(1, first), 0, added);
  }
}

export function mutateSpirv(random, list, donor) {
  if (list.length < 2) return donor;
  const mutation = new Mutation(random, list);
  const { words } = mutation;
  const near = (word) => (word + random.pick([-4, -3, -2, -1, 1, 2, 3, 4])) >>> 0;
  const inBody = () => mutation.seek(/^(Load|[FISU](Add|Sub|Mul|Div)|Composite|Convert|ExtInst$|Bit|Select$|Vector)/);
  return random.choose(
    [20, () => mutation.changeOperand((id) => mutation.idLike(id))],
    [8, () => mutation.changeOperand(() => mutation.anyId())],
    [6, () => mutation.changeOperand(near)],
    [4, () => mutation.changeOperand(() => random.pick(EDGE_WORDS))],
    [2, () => mutation.changeOperand((word) => (word ^ (1 << random.between(0, 31))) >>> 0)],
    [8, () => mutation.with(words.with(0, near(words[0]) & 0xffff))],
    [2, () => mutation.with(words.toSpliced(mutation.operandPlace(), 1))],
    [2, () => mutation.with([...words, random.chance(0.5) ? mutation.idLike(words.at(-1)) : random.between(0, 8)])],
    [6, () => mutation.seek(/Constant$/).with(mutation.words.with(-1, random.pick(EDGE_WORDS)))],
    [1, () => mutation.seek(/^Constant$/).with(instruction('SpecConstant', ...mutation.words.slice(1)))],
    [2, () => mutation.with(instruction(random.pick(['Undef', 'ConstantNull']), ...words.slice(1, 3)))],
    [
      4,
      () => mutation.seek(/^ExtInst$/).with(mutation.words.toSpliced(4, 1, random.between(0, random.pick([81, 204])))),
    ],
    [6, () => inBody().interpose((...parts) => mutation.invented(...parts))],
    [4, () => inBody().interpose((...parts) => mutation.borrowed(donor, ...parts))],
    [6, () => mutation.seek(/^(Branch|Return|Switch)/).with(mutation.jump())],
    [3, () => mutation.decorated()],
    [8, () => rearranged(random, list, donor)],
  );
}
