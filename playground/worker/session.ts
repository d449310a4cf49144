/** A sketch whose source has been read: what it can run, and with which overrides. */
import type { Constants, Diagnostic } from '../../src/api/index.ts';
import { HeddleError } from '../../src/api/index.ts';
import { readSource } from '../../src/api/sources.ts';
import { reflect } from '../../src/compiler/reflection.ts';
import type { Shader } from '../../src/compiler/shader.ts';
import { resizeModule } from '../../src/compiler/shader.ts';
import { parseJson } from '../../src/formats/json.ts';
import type { Module } from '../../src/ir/module.ts';
import type { Entry, Field, Sketch } from '../protocol.ts';
import { drawingJob } from './drawing-job.ts';
import { functionJob } from './function-job.ts';
import type { Job } from './job.ts';
import { kernelJob } from './kernel-job.ts';
import { SOURCE_NAME } from './problems.ts';

const JOBS = { kernel: kernelJob, 'fragment shader': drawingJob, function: functionJob };

export class Session {
  readonly module: Module;
  readonly warnings: readonly Diagnostic[];
  readonly entries: readonly Entry[];
  readonly entry: Entry | undefined;
  readonly overrides: readonly Field[];
  readonly #sketch: Sketch;

  static async open(sketch: Sketch): Promise<Session> {
    return new Session(sketch, await readSource(sketch.source, { name: SOURCE_NAME }));
  }

  private constructor(sketch: Sketch, { module, warnings }: Shader) {
    const { entryPoints, functions, overrides } = reflect(module);
    const named = (kind: Entry['kind'], all: readonly { name: string }[]) => all.map(({ name }) => ({ name, kind }));
    const ofStage = (wanted: string) => entryPoints.filter(({ stage }) => stage === wanted);
    // Callers tend to follow what they call, so the last function is the likeliest to be meant.
    const callable = functions.filter(({ name }) => !/^heddle_(print|assert)/.test(name)).reverse();
    this.entries = [
      ...named('kernel', ofStage('compute')),
      ...named('fragment shader', ofStage('fragment')),
      ...named('function', [...ofStage('vertex'), ...callable]),
    ];
    this.entry = this.entries.find(({ name }) => name === sketch.entry) ?? this.entries.at(0);
    this.overrides = overrides.map(({ name, type, hasDefault }) => ({
      key: `override ${name}`,
      label: name,
      hint: `override, ${type}`,
      fallback: hasDefault ? '' : '1',
    }));
    this.module = module;
    this.warnings = warnings;
    this.#sketch = sketch;
  }

  readonly textOf = ({ key, fallback }: Field): string => this.#sketch.values[key]?.trim() || fallback;

  get constants(): Constants {
    const given = this.overrides.filter((field) => this.textOf(field) !== '');
    return Object.fromEntries(
      given.map((field) => [field.label, parseJson(this.textOf(field), `'${field.label}'`) as number]),
    );
  }

  async job(): Promise<Job> {
    if (!this.entry) throw new HeddleError('invalid-shader', 'there is no entry point or function to run');
    const { source, sanitize } = this.#sketch;
    const { constants, textOf } = this;
    const options = { name: SOURCE_NAME, constants, sanitize, effort: 'full' } as const;
    const module = resizeModule(this.module, constants);
    return JOBS[this.entry.kind]({ source, module, name: this.entry.name, options, textOf });
  }
}
