/** Overrides as specialisation constants. */
import type { EntryPoint, Module } from '../../ir/module.ts';
import type { Func } from '../../ir/nodes.ts';
import { INTEGER, isOf } from '../../ir/ops/definition.ts';
import { scalarOf } from '../../ir/types.ts';
import type { Override } from '../../ir/values.ts';
import { constant } from '../../ir/values.ts';
import { countUses } from '../../ir/walk.ts';
import { numberOverrides } from '../placements.ts';
import type { OverrideUse, Written } from '../target.ts';
import type { Expression } from '../text/expression.ts';
import { printResult } from '../text/function-printer.ts';
import type { GlslContext } from './context.ts';

/** glslang takes ids below this. */
const MOST_IDS = 2047;
const LONGEST_DEFINITION = 16;
/** What Vulkan can specialise, and is defined for all integers. */
const CONSTANT_OPS = ['add', 'sub', 'mul', 'neg', 'and', 'or', 'xor', 'not', 'bitcast', 'convert', 'construct'];

function isPlainLiteral({ body }: Func): boolean {
  const [value] = body.end.operands;
  return value.kind === 'constant' && value.type.bits >= 32 && Number.isFinite(value.value);
}

function isConstantExpression({ body }: Func): boolean {
  const uses = countUses(body);
  return (
    body.nodes.length <= LONGEST_DEFINITION &&
    body.nodes.every(
      (node) =>
        node.kind === 'operation' &&
        (CONSTANT_OPS.includes(node.op) || (node.op === 'extract' && node.operands[1].kind === 'constant')) &&
        uses.get(node) === 1 &&
        node.name === undefined &&
        [node, ...node.operands].every(({ type }) => isOf(type, INTEGER)),
    )
  );
}

/** A constant's default is a literal, and a workgroup's size is a constant's id and no expression. */
export function keepsOverride({ declaration, type }: Override, { definition, isWorkgroupSize }: OverrideUse): boolean {
  if (type.kind !== 'scalar' && type.kind !== 'vector') return false;
  if (declaration) return !definition || isPlainLiteral(definition);
  return !isWorkgroupSize && !!definition && isConstantExpression(definition);
}

export class SpecialisationConstants {
  readonly #glsl: GlslContext;
  readonly #module: Module;
  readonly #ids: ReadonlyMap<Override, number>;

  constructor(glsl: GlslContext, module: Module) {
    this.#glsl = glsl;
    this.#module = module;
    this.#ids = numberOverrides(module.overrides, MOST_IDS);
    if ([...this.#ids.values()].some((id) => id >= MOST_IDS))
      throw glsl.unsupported(`glslang takes ${MOST_IDS} specialisation constants`);
    for (const override of module.overrides) glsl.names.of(override);
  }

  get placements(): Written['overrides'] {
    return [...this.#ids].map(([override, id]) => ({ override, name: this.#glsl.names.of(override), id }));
  }

  declarations(): string[] {
    return this.#module.overrides.map((override) => {
      const id = this.#ids.get(override);
      const declarator = this.#glsl.declarator(this.#glsl.names.of(override), override.type);
      return `${id === undefined ? '' : `layout(constant_id = ${id}) `}const ${declarator} = ${this.#valueOf(override).text};`;
    });
  }

  workgroupSize({ workgroupSize }: EntryPoint): string[] {
    const parts = workgroupSize.flatMap((size, axis) => {
      const key = `local_size_${'xyz'[axis]}`;
      if (size.kind === 'constant') return axis === 0 || size.value > 1 ? `${key} = ${size.value}` : [];
      return [`${key} = ${this.#valueOf(size).text}`, `${key}_id = ${this.#ids.get(size)}`];
    });
    return parts.length > 0 ? [`layout(${parts.join(', ')}) in;`] : [];
  }

  /** GLSL insists on a default. Where the author gave none it is 1, which also suits a size or a length. */
  #valueOf(override: Override): Expression {
    const definition = this.#module.definitionOf?.(override);
    return (definition && printResult(this.#glsl, definition)) ?? this.#glsl.leaf(constant(scalarOf(override.type), 1));
  }
}
