/** Which textures and samplers take part in depth comparisons. SPIR-V's types do not say, so it goes by their uses. */
import type { Func, OperationOf, Parameter, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import type { HandleType } from '../ir/types.ts';
import { functionsCalledBy, walkOperations } from '../ir/walk.ts';

type TextureUse = OperationOf<'texture'>;

export const samples = ({ attribute }: TextureUse) => /^texture(Sample|Gather|QueryLevel)/.test(attribute.builtin);

const compares = ({ attribute }: TextureUse) => attribute.roles.includes('depth_ref');

const handlesIn = (handle: Value): Value[] => (isOp(handle, 'combineHandles') ? handle.operands : [handle]);

/** An argument and its parameter must agree, so they count as one. */
export class Comparisons {
  readonly #uses: TextureUse[] = [];
  readonly #leaders = new Map<Value, Value>();
  readonly #comparing = new Set<Value>();

  /** Looks at the functions and at all that they call. */
  constructor(functions: readonly Func[]) {
    for (const { body } of functionsCalledBy(functions)) {
      walkOperations(body, (operation) => {
        if (isOp(operation, 'texture') && samples(operation)) this.#uses.push(operation);
        if (!isOp(operation, 'call')) return;
        operation.attribute.parameters.forEach((parameter, at) => this.#join(operation.operands[at], parameter));
      });
    }
    for (const { operands } of this.#uses.filter(compares))
      for (const handle of handlesIn(operands[0])) this.#comparing.add(this.#leader(handle));
  }

  has(handle: Value): boolean {
    return this.#comparing.has(this.#leader(handle));
  }

  /** The type that WGSL would give the handle, which has `type`. */
  typeAsUsed(handle: Value, type: HandleType): HandleType {
    const declared = type.handle;
    if (!this.has(handle)) return type;
    if (declared.kind === 'sampler') return { ...type, handle: { ...declared, comparison: true } };
    return declared.kind === 'texture' ? { ...type, handle: { ...declared, sampleType: 'depth' } } : type;
  }

  /** A use without comparison of a sampler that compares elsewhere. */
  findMixedUse(): TextureUse | undefined {
    const isPlain = (use: TextureUse) => !compares(use) && use.attribute.builtin !== 'textureQueryLevel';
    return this.#uses.find((use) => isPlain(use) && this.has(handlesIn(use.operands[0]).at(-1) as Value));
  }

  #leader(handle: Value): Value {
    let leader = handle;
    while (leader.kind === 'operation' && leader.operands.length > 0) leader = leader.operands[0];
    for (let next = this.#leaders.get(leader); next; next = this.#leaders.get(leader)) leader = next;
    return leader;
  }

  #join(argument: Value, parameter: Parameter): void {
    if (parameter.type.kind !== 'handle') return;
    for (const handle of handlesIn(argument)) {
      const [from, to] = [this.#leader(handle), this.#leader(parameter)];
      if (from !== to) this.#leaders.set(from, to);
    }
  }
}
