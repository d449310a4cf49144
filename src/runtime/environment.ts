/** What this machine offers to each back end. */
import { HeddleError } from '../base/diagnostics.ts';
import { engineFor, prepareRuntime } from './engines.ts';
import type { Backend, SettingOptions, Settings } from './settings.ts';
import { cacheFolder, resolveSettings } from './settings.ts';

export interface BackendReport {
  readonly name: Backend;
  readonly available: boolean;
  /** Why it is not available, and what to install. */
  readonly problem?: string;
  /** By name, for people to read: versions, paths and the processor's features. */
  readonly facts: Readonly<Record<string, string>>;
}

export interface Environment {
  /** After the environment's variables and the defaults. */
  readonly settings: Settings;
  /** Where native code is kept, if it is. */
  readonly cacheFolder: string | null;
  readonly backends: readonly BackendReport[];
}

export function describeEnvironment(options?: SettingOptions): Environment {
  const settings = resolveSettings(options);
  const backends = [
    describeBackend({ ...settings, backend: 'wasm' }),
    describeBackend({ ...settings, backend: 'llvm' }),
  ];
  backends.push({ name: 'interpreter', available: true, facts: {} });
  return { settings, cacheFolder: cacheFolder(settings) ?? null, backends };
}

function describeBackend(settings: Settings): BackendReport {
  const name = settings.backend;
  try {
    prepareRuntime(settings);
    return { name, available: true, facts: engineFor(settings).facts };
  } catch (error) {
    if (!(error instanceof HeddleError)) throw error;
    return { name, available: false, problem: error.message, facts: {} };
  }
}
