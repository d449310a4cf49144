/**
 * Compares the built package's types with the reports in api/, or rewrites those.
 *
 *     node scripts/api-report.js [--update] [--dist DIR]
 */
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { DOORS, ROOT } from './build/bundles.js';

const { values: options } = parseArgs({ options: { update: { type: 'boolean' }, dist: { type: 'string' } } });
const dist = resolve(options.dist ?? join(ROOT, 'dist'));
const reportFolder = join(ROOT, 'api');
const reportTempFolder = mkdtempSync(join(tmpdir(), 'heddle-api-'));
const typesOf = (door) => join(dist, `${door}.d.ts`);
const { compilerOptions } = JSON.parse(readFileSync(join(ROOT, 'tsconfig.json'), 'utf8'));

function configure(door) {
  const configObject = {
    projectFolder: ROOT,
    mainEntryPointFilePath: typesOf(door),
    compiler: { overrideTsconfig: { compilerOptions, files: Object.keys(DOORS).map(typesOf) } },
    newlineKind: 'lf',
    // A type that has no exported name is public all the same if a public one refers to it.
    apiReport: { enabled: true, reportFileName: door, reportFolder, reportTempFolder, includeForgottenExports: true },
    messages: { compilerMessageReporting: { default: { logLevel: 'error' } } },
  };
  return ExtractorConfig.prepare({ configObject, packageJsonFullPath: join(ROOT, 'package.json') });
}

mkdirSync(reportFolder, { recursive: true });
const configs = Object.keys(DOORS).map(configure);
const settings = {
  compilerState: CompilerState.create(configs[0]),
  localBuild: options.update,
  printApiReportDiff: true,
};
const results = configs.map((config) => Extractor.invoke(config, settings));
rmSync(reportTempFolder, { recursive: true });
if (results.some(({ succeeded }) => !succeeded)) {
  console.error('If the change of the public surface is meant, `npm run api` updates the reports.');
  process.exitCode = 1;
}
