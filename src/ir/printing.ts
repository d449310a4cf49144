/**
 * The places where a shader prints, asserts or is traced, and the hidden buffer that their records go to.
 *
 * The buffer has a header and then a log for each kind of record, so that no kind can crowd out another. A record is
 * the number of its site, from 1; the invocation's id; and the values. A log's cursor counts what has been claimed.
 */
import type { Span } from '../base/source.ts';
import type { StructLayout } from './layout.ts';
import { naturalLayout, roundUp } from './layout.ts';
import type { Module, Stage } from './module.ts';
import type { Block, Func, Node, Operation, OperationOf, Probe, Value } from './nodes.ts';
import { isOp } from './nodes.ts';
import type { Message } from './print-format.ts';
import type { Type } from './types.ts';
import { array, bool, pointer, typeName, u32 } from './types.ts';
import { Variable } from './values.ts';
import { functionsCalledBy, walkOperations } from './walk.ts';

/** Offsets in the buffer, in bytes. */
export const HEADER = {
  printCursor: 0,
  stepCursor: 4,
  /** The complement of the rank of the first invocation to fail so far, in 64 bits. */
  firstFailure: 8,
  failureCursor: 16,
  tracedId: 20,
  /** How often the traced invocation has come to each site. */
  visits: 32,
} as const;

export const RECORD_HEADER_BYTES = 16;
/** Of the printed records, and of the steps. A record that does not fit is not written, and a zero ends the log. */
export const LOG_BYTES = 2 ** 22;
/** Only a failure that is the first so far is recorded, so the very first is among the last few, and they form a ring. */
export const FAILURE_SLOTS = 256;
/** A trace shows a site this many times. It is recorded once more, to show that there were more. */
export const MOST_VISITS = 1000;

const MOST_PRINTED_BYTES = 2 ** 20;
/** In an assertion or a trace. */
const MOST_SHOWN_BYTES = 2 ** 10;

/** A value, or what a pointer points to. */
export interface Shown {
  readonly value: Value;
  /** How it is recorded. */
  readonly type: Type;
  /** How its bytes are read, which in C may have a sign that the value lacks. */
  readonly readAs?: Type | undefined;
}

export type Phrase = readonly (string | Shown)[];

export interface Site {
  readonly kind: 'print' | 'assertion' | 'step';
  /** It runs after this node, or at the start of this block. */
  readonly anchor: Node | Block;
  readonly span: Span | undefined;
  readonly phrase: Phrase;
  /** For the op `print`, whose phrase is just its operands. */
  readonly message?: Message;
  /** For an assertion: what must be true, in every component. Without it, to get there is to fail. */
  readonly condition?: Value | undefined;
}

/** What an id stands for. */
export type Invoker = Stage | 'element' | 'call';

export const shownIn = (phrase: Phrase) => phrase.filter((part) => typeof part !== 'string');

/** A site with its place in the buffer's format. */
export interface NumberedSite extends Site {
  readonly number: number;
  /** Of the values, which follow the record's header. */
  readonly layout: StructLayout;
  readonly recordBytes: number;
}

/** What an entry point needs in order to print. */
export class Printing {
  readonly sites: readonly NumberedSite[];
  readonly invoker: Invoker;
  /** A binding that the shader cannot name. */
  readonly buffer: Variable;
  /** Where each log starts. What comes before the first must start as zeros. */
  readonly starts: Readonly<Record<Site['kind'], number>>;
  readonly failureBytes: number;
  readonly byteLength: number;

  constructor(sites: readonly Site[], invoker: Invoker) {
    this.sites = sites.map(numbered);
    this.invoker = invoker;
    const logBytes = (kind: Site['kind']) => (this.has(kind) ? LOG_BYTES : 0);
    const longer = (most: number, { kind, recordBytes }: NumberedSite) =>
      kind === 'assertion' ? Math.max(most, recordBytes) : most;
    this.failureBytes = this.sites.reduce(longer, 0);
    const assertion = roundUp(HEADER.visits + (this.has('step') ? 4 * sites.length : 0), 8);
    const print = assertion + FAILURE_SLOTS * this.failureBytes;
    this.starts = { assertion, print, step: print + logBytes('print') };
    this.byteLength = this.starts.step + logBytes('step');
    this.buffer = new Variable(pointer('storage', naturalLayout(array(u32, this.byteLength / 4))), 'printed', true);
    this.buffer.bindingPoint = { group: -2, binding: 0 };
    this.buffer.alignment = 8;
  }

  has(kind: Site['kind']): boolean {
    return this.sites.some((site) => site.kind === kind);
  }
}

function numbered(site: Site, index: number): NumberedSite {
  const members = shownIn(site.phrase).map(({ type }, position) => ({ name: `${position}`, type }));
  const layout = naturalLayout({ kind: 'struct', name: 'record', members }) as StructLayout;
  return { ...site, number: index + 1, layout, recordBytes: RECORD_HEADER_BYTES + roundUp(layout.size, 8) };
}

/** What a dispatch binds: a pipeline's own bindings, and then the buffer for printing if there is one. */
export function slotsOf(pipeline: {
  readonly bindings: readonly Variable[];
  readonly printing?: Printing | undefined;
}): readonly Variable[] {
  return pipeline.printing ? [...pipeline.bindings, pipeline.printing.buffer] : pipeline.bindings;
}

/** Only the type is told of a handle, and of what is too large or has no fixed size. */
export function show(value: Value, mostBytes = MOST_SHOWN_BYTES): string | Shown {
  const type = value.type.kind === 'pointer' ? value.type.layout.type : value.type;
  const fits = type.kind !== 'handle' && hasFixedSize(type) && naturalLayout(type).size <= mostBytes;
  return fits ? { value, type } : typeName(type);
}

function hasFixedSize(type: Type): boolean {
  if (type.kind === 'struct') return type.members.slice(-1).every((member) => hasFixedSize(member.type));
  return type.kind !== 'array' || typeof type.count === 'number';
}

export function isPrinting(operation: Operation): boolean {
  return isOp(operation, 'call') ? operation.attribute.probe !== undefined : operation.op === 'print';
}

export function findPrinting(module: Module, entry: Func, invoker: Invoker): Printing | undefined {
  if (!module.prints) return undefined;
  const sites: Site[] = [];
  for (const { body } of functionsCalledBy([entry])) {
    walkOperations(body, (operation) => {
      if (isOp(operation, 'print')) sites.push(formattedSite(operation));
      else if (isOp(operation, 'call') && operation.attribute.probe) sites.push(probeSite(operation));
    });
  }
  return sites.length > 0 ? new Printing(sites, invoker) : undefined;
}

function formattedSite(anchor: OperationOf<'print'>): Site {
  const phrase = anchor.operands.map((value) => ({ value, type: value.type }));
  return { kind: 'print', anchor, span: anchor.span, phrase, message: anchor.attribute };
}

const isCondition = (type: Type) => (type.kind === 'vector' ? type.element : type) === bool;

/** `label: name = value, name = value`. */
function probeSite(anchor: OperationOf<'call'>): Site {
  const { attribute: callee, operands, span } = anchor;
  const { kind, label } = callee.probe as Probe;
  const condition = kind === 'assertion' ? operands.slice(0, 1).find(({ type }) => isCondition(type)) : undefined;
  const first = condition?.type === bool ? 1 : 0;
  const values = operands.slice(first).flatMap((operand, index) => {
    const lead = index > 0 ? ', ' : label && ': ';
    const shown = show(operand, kind === 'print' ? MOST_PRINTED_BYTES : MOST_SHOWN_BYTES);
    return [`${lead}${callee.parameters[first + index].name} = `, shown];
  });
  return { kind, anchor, span, phrase: [label, ...values], condition };
}
