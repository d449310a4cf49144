/** The IR's forms of a program's types, constants and module-scope names. */

import { type Layout, naturalLayout, scalarLayout, sequenceLayout, structLayout } from '../../../ir/layout.ts';
import type { Func } from '../../../ir/nodes.ts';
import * as ir from '../../../ir/types.ts';
import { Composite, constant, type Literal, Override, Variable } from '../../../ir/values.ts';
import type * as tree from '../tree.ts';
import { partType, type ScalarType, type TextureType, type Type } from '../types.ts';

function scalarType({ name }: ScalarType): ir.ScalarType {
  return ir.SCALARS[name as ir.ScalarName];
}

function textureHandle({ family, arrayed, multisampled, channel, format, access, ...texture }: TextureType): ir.Handle {
  if (family === 'external') return { kind: 'external-texture' };
  const dimension = (arrayed ? `${texture.dimension}-array` : texture.dimension) as ir.TextureDimension;
  if (format && access) return { kind: 'storage-texture', dimension, format, access };
  const sampleType = family === 'depth' ? family : (channel.name as 'f32' | 'i32' | 'u32');
  return { kind: 'texture', dimension, sampleType, multisampled };
}

function isZero(literal: Literal): boolean {
  return literal.kind === 'constant' ? literal.bits === 0 : literal.parts === undefined;
}

export class Globals {
  readonly variables = new Map<tree.Variable, Variable>();
  readonly overrides = new Map<tree.Override, Override>();
  readonly functions = new Map<tree.UserFunction, Func>();
  /** The overrides that stand for override-expressions. */
  readonly derived = new Map<tree.Expression, Override>();
  /** The default of each declared override that has one, and what each derived one stands for. */
  readonly definitions = new Map<Override, tree.Expression>();
  readonly #layouts = new Map<Type, Layout>();
  readonly #composites = new WeakMap<readonly tree.Value[], Literal>();

  typeOf(type: Type): ir.Type {
    switch (type.kind) {
      case 'void':
        return ir.voidType;
      case 'scalar':
        return scalarType(type);
      case 'pointer':
      case 'reference':
        return type.space === 'handle' ? this.typeOf(type.store) : ir.pointer(type.space, this.layoutOf(type.store));
      case 'sampler':
        return { kind: 'handle', handle: { kind: 'sampler', comparison: type.comparison } };
      case 'texture':
        return { kind: 'handle', handle: textureHandle(type) };
      default:
        return this.layoutOf(type).type;
    }
  }

  layoutOf(type: Type): Layout {
    let layout = this.#layouts.get(type);
    if (!layout) this.#layouts.set(type, (layout = this.#layOut(type)));
    return layout;
  }

  #layOut(type: Type): Layout {
    switch (type.kind) {
      case 'atomic':
        return scalarLayout(scalarType(type.element), true);
      case 'vector':
        return naturalLayout(ir.vector(scalarType(type.element), type.count));
      case 'matrix':
        return naturalLayout(ir.matrix(scalarType(type.element.element), type.count, type.element.count));
      case 'array': {
        const element = this.layoutOf(type.element);
        const count = typeof type.count === 'object' ? this.#override(type.count) : type.count;
        return sequenceLayout(ir.array(element.type, count), element);
      }
      case 'struct': {
        const parts = type.members.map((member) => ({ ...member, layout: this.layoutOf(member.type) }));
        const members = parts.map(({ name, layout }) => ({ name, type: layout.type }));
        return structLayout({ kind: 'struct', name: type.name, members }, parts);
      }
      default:
        return naturalLayout(this.typeOf(type));
    }
  }

  literal(type: Type, value: tree.Value): Literal {
    if (typeof value !== 'object') return constant(scalarType(type as ScalarType), value);
    let composite = this.#composites.get(value);
    if (!composite) {
      const parts = value.map((part, i) => this.literal(partType(type, i), part));
      composite = new Composite(this.typeOf(type), parts.every(isZero) ? undefined : parts);
      this.#composites.set(value, composite);
    }
    return composite;
  }

  /** A const- or override-expression outside any function. */
  early(expression: tree.Expression): Literal | Override {
    return expression.kind === 'constant'
      ? this.literal(expression.type, expression.value)
      : this.#override(expression);
  }

  #override(expression: tree.Expression): Override {
    if (expression.kind === 'name') return this.overrides.get(expression.symbol as tree.Override) as Override;
    let override = this.derived.get(expression);
    if (!override) {
      override = new Override(this.typeOf(expression.type), `derived${this.derived.size}`);
      this.derived.set(expression, override);
      this.definitions.set(override, expression);
    }
    return override;
  }

  declareOverride(declared: tree.Override): void {
    const { type, name, id, initializer } = declared;
    const override = new Override(this.typeOf(type), name, { id, hasDefault: initializer !== undefined });
    override.isEvaluatedEarly = true;
    this.overrides.set(declared, override);
    if (initializer) this.definitions.set(override, initializer);
  }

  declareVariable(declared: tree.Variable): void {
    const { type, space, access, name, binding, initializer, span } = declared;
    const held = space === 'handle' ? (this.typeOf(type) as ir.HandleType) : ir.pointer(space, this.layoutOf(type));
    const variable = new Variable(held, name, access !== 'read');
    variable.bindingPoint = binding;
    variable.initializer = initializer && this.early(initializer);
    variable.span = span;
    this.variables.set(declared, variable);
  }
}
