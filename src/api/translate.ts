import { withinStack } from '../base/limits.ts';
import { openClRefusal, resizeModule } from '../compiler/shader.ts';
import type { TargetName } from '../compiler/targets.ts';
import { TARGET_NAMES, TARGETS } from '../compiler/targets.ts';
import type { TranslatedBinding, TranslatedNames } from '../compiler/translated-names.ts';
import { describeBindings, describeNames } from '../compiler/translated-names.ts';
import type { Module } from '../ir/module.ts';
import { checkListener, checkOptional, checkOptions, checkRecord, invalidArgument } from './arguments.ts';
import type { Bindings } from './bindings.ts';
import type { Constants } from './program.ts';
import type { ShaderSource, SourceOptions } from './sources.ts';
import { readSource, SOURCE_OPTION_NAMES } from './sources.ts';
import { readUniforms } from './uniforms.ts';

export type { TargetName } from '../compiler/targets.ts';
export type { TranslatedBinding, TranslatedNames } from '../compiler/translated-names.ts';

export interface TranslateOptions<To extends TargetName = TargetName> extends SourceOptions {
  readonly to: To;
  /** By default, every entry point. GLSL holds only one. */
  readonly entry?: string | undefined;
  /** Overrides to fix. The others stay overrides where the target has them, and otherwise take their defaults. */
  readonly constants?: Constants | undefined;
  /** Values of uniform buffers to inline, as for `run`. A struct may leave members out. */
  readonly uniforms?: Bindings | undefined;
  /** Out of bounds, a load gives zero and a store is dropped, as on the CPU. By default that is left to the target. */
  readonly boundsChecks?: boolean | undefined;
  /** Told where each binding went, and what the entry points and the overrides are now called. */
  readonly onBindings?: ((bindings: TranslatedBinding[], names: TranslatedNames) => void) | undefined;
}

type Output<To extends TargetName> = To extends 'spirv' ? Uint8Array : string;

const OPTION_NAMES = ['to', ...SOURCE_OPTION_NAMES, 'entry', 'constants', 'uniforms', 'boundsChecks', 'onBindings'];

/** Writes a shader or a graph in another language: text, or the bytes of SPIR-V. */
export async function translate<To extends TargetName>(
  source: ShaderSource,
  options: TranslateOptions<To>,
): Promise<Output<To>> {
  checkOptions(options, 'translate', OPTION_NAMES);
  const { to, constants = {}, uniforms = {} } = options;
  if (!TARGET_NAMES.includes(to)) throw invalidArgument("the option 'to'", `one of ${TARGET_NAMES.join(', ')}`, to);
  for (const [option, value] of Object.entries({ constants, uniforms })) checkRecord(value, `the option '${option}'`);
  checkOptional(options.entry, "the option 'entry'", 'string');
  checkOptional(options.boundsChecks, "the option 'boundsChecks'", 'boolean');
  checkListener('onBindings', options.onBindings);
  if (options.language === 'opencl') throw openClRefusal('be translated');
  return translateShader((await readSource(source, options)).module, options);
}

export async function translateShader<To extends TargetName>(
  declared: Module,
  options: TranslateOptions<To>,
): Promise<Output<To>> {
  const { to, entry, constants = {}, boundsChecks = declared.readsZeroOutOfBounds, onBindings } = options;
  const module = resizeModule(declared, constants);
  const uniforms = readUniforms(module, options.uniforms ?? {});
  const { translateModule } = await import('../compiler/translation.ts');
  const target = await TARGETS[to]();
  const translation = withinStack(() => translateModule(module, target, { entry, constants, uniforms, boundsChecks }));
  onBindings?.(describeBindings(translation), describeNames(translation));
  return translation.code as Output<To>;
}
