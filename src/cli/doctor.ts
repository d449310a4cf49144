import { arch, cpus, platform } from 'node:os';
import type { BackendReport } from '../api/index.ts';
import { describeEnvironment } from '../api/index.ts';
import { HeddleError } from '../base/diagnostics.ts';
import { describeClang } from '../host/clang/index.ts';
import { glslangVersion } from '../host/glslang.ts';

type ToolReport = Omit<BackendReport, 'name'> & { readonly name: string };

async function describeTool(name: string, describe: () => Promise<ToolReport['facts']>): Promise<ToolReport> {
  try {
    return { name, available: true, facts: await describe() };
  } catch (error) {
    if (!(error instanceof HeddleError)) throw error;
    return { name, available: false, problem: error.message, facts: {} };
  }
}

/** `heddle doctor`. A missing back end or tool is a finding and not a failure. */
export async function doctor({ json }: { readonly json?: boolean }): Promise<void> {
  const environment = describeEnvironment();
  const tools = await Promise.all([
    describeTool('glslang', async () => ({ version: await glslangVersion() })),
    describeTool('clang', describeClang),
  ]);
  if (json) {
    console.log(JSON.stringify({ ...environment, tools }, null, 2));
    return;
  }
  const { settings, cacheFolder, backends } = environment;
  const row = (label: string, text: string): void => console.log(`${label.padEnd(18)} ${text}`);
  row('Node', `${process.version} on ${platform()} ${arch()}`);
  row('Processor', cpus().at(0)?.model ?? 'unknown');
  row('Defaults', `backend ${settings.backend}, threads ${settings.threads}, math ${settings.math}`);
  row('Code cache', cacheFolder ?? 'off');
  for (const { name, available, problem, facts } of [...backends, ...tools]) {
    console.log();
    row(name, available ? 'available' : `not available: ${problem}`);
    for (const [label, text] of Object.entries(facts)) row(`  ${label}`, text);
  }
}
