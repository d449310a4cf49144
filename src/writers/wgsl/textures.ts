/** Texture calls. WGSL's own come through as they are; SPIR-V's may need an operand moved, added or converted. */
import type { OperationOf, Value } from '../../ir/nodes.ts';
import type { HandleType } from '../../ir/types.ts';
import { f32 } from '../../ir/types.ts';
import { constantComponents } from '../../passes/legalise/evident-values.ts';
import type { Image } from '../images.ts';
import { imageOf, isDepth } from '../images.ts';
import type { Dialect } from '../text/dialect.ts';
import type { Expression } from '../text/expression.ts';
import { atom, binary, call } from '../text/expression.ts';

const ORDER = 'component t s coords array_index sample_index level bias depth_ref ddx ddy value offset'.split(' ');
const LACKED = /Atomic|QueryLevel|Compare(Grad|Bias)/;

const isZero = (value: Value) => constantComponents(value)?.[0] === 0;

/** What this call has and WGSL lacks, if anything. */
function lack(builtin: string, texture: Image, operands: ReadonlyMap<string, Value>): string | undefined {
  const [offset, level, component] = ['offset', 'level', 'component'].map((role) => operands.get(role));

  const isInteger = texture.kind === 'texture' && /^[iu]32/.test(texture.sampleType);
  const samples = builtin.startsWith('textureSample');
  const stray = [...operands.keys()].find((role) => !ORDER.includes(role));
  if (LACKED.test(builtin)) return builtin.replace(/(?<=Atomic).*/, '');
  if (stray) return `texture operand for ${stray}`;
  if (samples && isInteger) return 'sampling of an integer texture';
  if (samples && isDepth(texture) && /Bias|Grad/.test(builtin)) return `${builtin} of a depth texture`;
  if (texture.dimension === '1d' && (/Bias|Grad/.test(builtin) || (samples && offset)))
    return 'such sampling of a 1D texture';
  if (builtin === 'textureSampleCompareLevel' && level && !isZero(level)) return 'comparison at a level other than 0';
  if (component && (component.kind !== 'constant' || (isDepth(texture) && !isZero(component))))
    return 'gather of such a component';
  if (!offset || builtin === 'textureLoad') return undefined;
  return constantComponents(offset)?.every((step) => step >= -8 && step <= 7)
    ? undefined
    : 'texel offset but a constant from -8 to 7';
}

export function printTextureCall(dialect: Dialect, operation: OperationOf<'texture'>, args: Expression[]): Expression {
  const { builtin, roles } = operation.attribute;
  const operands = new Map(roles.map((role, index) => [role, operation.operands[index]]));
  const type = operands.get('t')?.type as HandleType;
  const texture = imageOf(type.handle);
  const lacked = lack(builtin, texture, operands);
  if (lacked) throw dialect.unsupported(`WGSL has no ${lacked}`);
  const byRole = new Map(roles.map((role, index) => [role, args[index]]));

  if (builtin === 'textureLoad') fitLoad(byRole, type);
  if (isDepth(texture)) byRole.delete('component');
  if (builtin === 'textureSampleCompareLevel') byRole.delete('level');
  const level = byRole.get('level');
  if (isDepth(texture) && level && operands.get('level')?.type === f32)
    byRole.set('level', call('i32', [call('round', [level])]));
  const result = call(
    builtin,
    ORDER.flatMap((role) => byRole.get(role) ?? []),
  );
  const isWidened = isDepth(texture) && operation.type.kind === 'vector' && /^texture(Sample|Load)/.test(builtin);
  return isWidened ? call('vec4f', [result, '0.0', '0.0', '1.0']) : result;
}

function fitLoad(byRole: Map<string, Expression>, { handle }: HandleType): void {
  const [coords, offset] = [byRole.get('coords'), byRole.get('offset')];
  if (coords && offset) byRole.set('coords', binary(coords, '+', offset));
  byRole.delete('offset');
  if (handle.kind === 'texture' && !handle.multisampled && !byRole.has('level')) byRole.set('level', atom('0'));
}
