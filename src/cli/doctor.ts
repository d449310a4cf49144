import { arch, cpus, platform } from 'node:os';
import { describeEnvironment } from '../api/index.ts';

/** `heddle doctor`. A missing back end is a finding and not a failure. */
export function doctor({ json }: { readonly json?: boolean }): void {
  const environment = describeEnvironment();
  if (json) {
    console.log(JSON.stringify(environment, null, 2));
    return;
  }
  const { settings, cacheFolder, backends } = environment;
  const row = (label: string, text: string): void => console.log(`${label.padEnd(18)} ${text}`);
  row('Node', `${process.version} on ${platform()} ${arch()}`);
  row('Processor', cpus().at(0)?.model ?? 'unknown');
  row('Defaults', `backend ${settings.backend}, threads ${settings.threads}, math ${settings.math}`);
  row('Code cache', cacheFolder ?? 'off');
  for (const { name, available, problem, facts } of backends) {
    console.log();
    row(name, available ? 'available' : `not available: ${problem}`);
    for (const [label, text] of Object.entries(facts)) row(`  ${label}`, text);
  }
}
