import type { TargetName } from '../compiler/targets.ts';
import { TARGETS } from '../compiler/targets.ts';
import { translateModule } from '../compiler/translation.ts';
import { invalidArgument } from './arguments.ts';
import type { Constants } from './program.ts';
import type { ShaderSource, SourceOptions } from './sources.ts';
import { readSource } from './sources.ts';

export interface TranslateOptions extends SourceOptions {
  readonly to: TargetName;
  readonly entry?: string | undefined;
  readonly constants?: Constants | undefined;
  readonly boundsChecks?: boolean | undefined;
}

export async function translate(source: ShaderSource, options: TranslateOptions): Promise<string | Uint8Array> {
  const target = await TARGETS[options.to]?.();
  if (!target) throw invalidArgument("the option 'to'", `one of ${Object.keys(TARGETS).join(', ')}`, options.to);
  const { module } = await readSource(source, options);
  return translateModule(module, target, options).code;
}
