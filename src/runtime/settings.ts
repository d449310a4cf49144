/** How kernels are compiled and run: from options or flags, then the environment, then the defaults. */
import { HeddleError } from '../base/diagnostics.ts';
import { environmentVariable, processorCount, userCacheFolder } from '../host/system.ts';

export type Backend = 'wasm' | 'llvm' | 'interpreter' | 'gpu';

export interface Settings {
  readonly backend: Backend;
  /** The `GPUDevice` of the `gpu` back end. */
  readonly device: object | undefined;
  /** How many threads compute at once, the calling one included. */
  readonly threads: number;
  readonly math: 'fast' | 'strict';
  /** Whether to compile variants for the values of uniforms. */
  readonly specialize: boolean;
  /** Where native code is kept between processes: a folder, `true` for the user's cache folder, or `false`. */
  readonly cache: string | boolean;
  /**
   * `auto` optimises a kernel once it has done enough work to repay that. `quick` never does, `full` does so at once,
   * and `specialized` also compiles a variant for the first uniforms that it meets.
   */
  readonly effort: 'auto' | 'quick' | 'full' | 'specialized';
  /** Runs on the interpreter, with checks. `all` also looks for the operation that first makes a NaN or an infinity. */
  readonly sanitize: boolean | 'all';
}

export type SettingOptions = { readonly [Name in keyof Settings]?: Settings[Name] | undefined };

const MOST_THREADS = 1024;

interface Rule<Value> {
  readonly expected: string;
  /** Takes a value or its text, and gives `undefined` for what is not allowed. */
  readonly read: (value: unknown) => Value | undefined;
}

function oneOf<const Value extends string>(...values: Value[]): Rule<Value> {
  return {
    expected: `one of ${values.map((value) => `'${value}'`).join(', ')}`,
    read: (given) => values.find((value) => value === given),
  };
}

function readBoolean(value: unknown): boolean | undefined {
  if (value === true || value === 'true' || value === '1') return true;
  return value === false || value === 'false' || value === '0' ? false : undefined;
}

function readThreads(value: unknown): number | undefined {
  const count = typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value;
  return typeof count === 'number' && Number.isInteger(count) && count >= 1 && count <= MOST_THREADS
    ? count
    : undefined;
}

const BOOLEAN: Rule<boolean> = { expected: 'true or false', read: readBoolean };

const RULES = {
  backend: oneOf('wasm', 'llvm', 'interpreter', 'gpu'),
  threads: { expected: `a whole number from 1 to ${MOST_THREADS}`, read: readThreads },
  math: oneOf('fast', 'strict'),
  specialize: BOOLEAN,
  cache: {
    expected: 'a folder or false',
    read: (value: unknown) => readBoolean(value) ?? (typeof value === 'string' && value !== '' ? value : undefined),
  },
  effort: oneOf('auto', 'quick', 'full', 'specialized'),
  sanitize: {
    expected: "true, false or 'all'",
    read: (value: unknown) =>
      readBoolean(value) ?? (value === 'all' || value === 'not-finite' ? ('all' as const) : undefined),
  },
};

type Name = keyof typeof RULES;
type Given = { readonly [Key in Name | 'device']?: unknown };

export const SETTING_NAMES: readonly string[] = Object.keys(RULES);

function readSetting<Value>(options: Given, name: Name, rule: Rule<Value>): Value | undefined {
  const variable = `HEDDLE_${name.toUpperCase()}`;
  const given = options[name] ?? environmentVariable(variable);
  if (given === undefined) return undefined;
  const value = rule.read(given);
  if (value !== undefined) return value;
  const origin = given === options[name] ? `the option '${name}'` : variable;
  const shown = typeof given === 'string' ? `'${given}'` : typeof given === 'number' ? given : `a ${typeof given}`;
  throw new HeddleError('invalid-argument', `${origin} must be ${rule.expected}, not ${shown}`);
}

function readDevice(backend: Backend, math: Settings['math'], device: unknown): object | undefined {
  if (backend !== 'gpu') {
    if (device === undefined) return undefined;
    throw new HeddleError('invalid-argument', `the option 'device' is for the 'gpu' back end, not for '${backend}'`);
  }
  if (typeof device !== 'object' || device === null || !('createComputePipelineAsync' in device))
    throw new HeddleError(
      'invalid-argument',
      "the 'gpu' back end needs a GPUDevice, as the option 'device' of compile",
    );
  if (math === 'strict')
    throw new HeddleError('unsupported', "the 'gpu' back end has no strict maths: a device rounds as it likes");
  return device;
}

/** Keys of `options` that name no setting are left to the caller. */
export function resolveSettings(options: Given = {}): Settings {
  const backend = readSetting(options, 'backend', RULES.backend) ?? 'wasm';
  const math = readSetting(options, 'math', RULES.math) ?? 'fast';
  const sanitize = readSetting(options, 'sanitize', RULES.sanitize) ?? false;
  if (sanitize && backend === 'gpu')
    throw new HeddleError('unsupported', "the sanitiser runs on the CPU, so not on the 'gpu' back end");
  return {
    backend: sanitize ? 'interpreter' : backend,
    device: readDevice(backend, math, options.device),
    threads: readSetting(options, 'threads', RULES.threads) ?? processorCount(),
    math,
    specialize: readSetting(options, 'specialize', RULES.specialize) ?? true,
    cache: readSetting(options, 'cache', RULES.cache) ?? true,
    effort: readSetting(options, 'effort', RULES.effort) ?? 'auto',
    sanitize,
  };
}

export function cacheFolder({ cache }: Pick<Settings, 'cache'>): string | undefined {
  return cache === true ? userCacheFolder('heddle') : cache || undefined;
}

/** Flags are `name=value`; a name alone means `name=true`. */
export function settingsFromFlags(flags: readonly string[]): Settings {
  const options: Record<string, string> = {};
  for (const flag of flags) {
    const [name, ...value] = flag.split('=');
    if (!SETTING_NAMES.includes(name))
      throw new HeddleError('invalid-argument', `there is no flag '${name}'; there are ${SETTING_NAMES.join(', ')}`);
    options[name] = value.length > 0 ? value.join('=') : 'true';
  }
  return resolveSettings(options);
}
