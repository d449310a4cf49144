/**
 * Layouts from `Offset`, `ArrayStride`, `MatrixStride` and `RowMajor`.
 *
 * Any layout is obeyed in which scalars are aligned and nothing overlaps, which covers std140, std430 and the scalar
 * layout. Bounds checks rely on just that. A size ends at the last scalar, so tail padding need not be bound.
 */
import { checkLimit } from '../../base/limits.ts';
import type { Layout, MemberLayout, SequenceLayout } from '../../ir/layout.ts';
import { scalarLayout } from '../../ir/layout.ts';
import type { MatrixType, ScalarType, StructType } from '../../ir/types.ts';
import { bool, typeName } from '../../ir/types.ts';
import type { Annotation, Annotations } from './annotations.ts';
import type { Instruction } from './binary.ts';
import type { DataType } from './types.ts';

function spaced(type: SequenceLayout['type'], element: Layout, stride: number): SequenceLayout {
  const size = typeof type.count === 'number' ? stride * (type.count - 1) + element.size : stride;
  return { kind: 'sequence', type, element, stride, size, align: element.align };
}

export class ExplicitLayouts {
  readonly #annotations: Annotations;
  readonly #structs = new Map<DataType, Layout>();

  constructor(annotations: Annotations) {
    this.#annotations = annotations;
  }

  /** The layout of a buffer's block. Faults are reported at `variable`. */
  ofBlock(block: DataType, variable: Instruction): Layout {
    return this.#layOut(block, this.#annotations.of(block.id), variable);
  }

  /** `member` holds the decorations of the nearest struct member, which reach its matrices through any arrays. */
  #layOut(data: DataType, member: Annotation, at: Instruction): Layout {
    const { type } = data;
    switch (type.kind) {
      case 'struct': {
        const layout = this.#structs.get(data) ?? this.#struct(data, type, at);
        this.#structs.set(data, layout);
        return layout;
      }
      case 'array': {
        const element = this.#layOut(data.parts[0], member, at);
        const stride = this.#annotations.of(data.id).get('ArrayStride');
        if (!data.parts[0].sized) at.fail('the elements of an array cannot hold a runtime array');
        return spaced(type, element, checkedStride('ArrayStride', stride, element, data, at));
      }
      case 'matrix':
        return matrixLayout(data, type, member, at);
      case 'vector': {
        const element = this.#layOut(data.parts[0], member, at);
        return spaced(type, element, element.size);
      }
      default:
        return type === bool ? at.fail('a buffer cannot hold a bool') : scalarLayout(type as ScalarType);
    }
  }

  #struct({ id, parts }: DataType, type: StructType, at: Instruction): Layout {
    const members = parts.map((part, index): MemberLayout => {
      const { name } = type.members[index];
      const annotation = this.#annotations.of(id, index);
      const offset = annotation.get('Offset') ?? at.fail(`'${name}' of '${type.name}' has no Offset`);
      const layout = this.#layOut(part, annotation, at);
      if (offset % layout.align !== 0) at.fail(`the Offset ${offset} of '${name}' is no multiple of ${layout.align}`);
      if (!part.sized && part.type.kind === 'struct') at.fail(`'${name}' is a struct that holds a runtime array`);
      return { name, offset, layout };
    });
    const runtimeArray = parts.at(-1)?.sized === false ? members.at(-1) : undefined;
    let end = 0;
    let previous: MemberLayout | undefined;
    for (const member of members.toSorted((a, b) => a.offset - b.offset)) {
      if (previous && (member.offset < end || previous === runtimeArray))
        at.fail(`'${member.name}' overlaps '${previous.name}' in '${type.name}'`);
      [previous, end] = [member, member.offset + member.layout.size];
    }
    checkLimit('size of a SPIR-V type in bytes', end, at, `'${type.name}'`);
    const align = members.reduce((most, { layout }) => Math.max(most, layout.align), 1);
    return { kind: 'struct', type, members, size: end, align };
  }
}

function matrixLayout(data: DataType, type: MatrixType, member: Annotation, at: Instruction): Layout {
  const scalar = scalarLayout(type.element.element);
  const isRowMajor = member.has('RowMajor');
  if (isRowMajor && member.has('ColMajor')) at.fail(`the matrix %${data.id} is both RowMajor and ColMajor`);
  const line = { size: scalar.size * (isRowMajor ? type.count : type.element.count), align: scalar.align };
  const stride = checkedStride('MatrixStride', member.get('MatrixStride'), line, data, at);
  const column = spaced(type.element, scalar, isRowMajor ? stride : scalar.size);
  return spaced(type, column, isRowMajor ? scalar.size : stride);
}

function checkedStride(
  decoration: string,
  stride: number | undefined,
  { size, align }: { size: number; align: number },
  { id, type }: DataType,
  at: Instruction,
): number {
  const subject = `%${id} (${typeName(type)})`;
  if (stride === undefined) at.fail(`${subject} has no ${decoration}`);
  if (stride < Math.max(size, 1) || stride % align !== 0)
    at.fail(
      `the ${decoration} of ${subject} is ${stride}, and must be a multiple of ${align} that is at least ${size}`,
    );
  checkLimit('size of a SPIR-V type in bytes', stride, at, `the ${decoration} of ${subject}`);
  return stride;
}
