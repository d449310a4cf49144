/** The operands of a `texture` op by role, for a language to arrange as its own call. */
import type { OperationOf, Value } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import type { Image } from '../images.ts';
import { declaredImage, operandOf } from '../images.ts';
import type { Expression } from './expression.ts';

export abstract class TextureOperands {
  protected readonly builtin: string;
  protected readonly result: Type;
  protected readonly image: Image;
  protected readonly texture: Expression;
  readonly #operation: OperationOf<'texture'>;
  readonly #args: readonly Expression[];

  constructor(operation: OperationOf<'texture'>, args: readonly Expression[]) {
    this.#operation = operation;
    this.#args = args;
    this.builtin = operation.attribute.builtin;
    this.result = operation.type;
    this.image = declaredImage(this.value('t') as Value);
    [this.texture] = this.given('t');
  }

  protected value(role: string): Value | undefined {
    return operandOf(this.#operation, role);
  }

  protected has(role: string): boolean {
    return this.value(role) !== undefined;
  }

  /** Those of the roles that the call has. */
  protected given(...roles: string[]): Expression[] {
    return roles.flatMap((role) => this.#args[this.#operation.attribute.roles.indexOf(role)] ?? []);
  }
}
