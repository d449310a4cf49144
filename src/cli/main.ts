/** The `heddle` command's entry point, which turns failures into messages and exit statuses. */
import { CommanderError } from 'commander';
import { TracedIdError } from '../api/tracing.ts';
import { HeddleError } from '../base/diagnostics.ts';
import { UsageError } from './arguments.ts';
import { createCommand } from './commands.ts';
import { Interruption } from './supervise.ts';
import { printDiagnostics } from './shader-file.ts';

const STATUS = { success: 0, badInput: 1, badUsage: 2, bug: 70, interrupted: 130 };

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? STATUS.success : STATUS.badUsage;
  if (error instanceof Interruption) return STATUS.interrupted;
  if (error instanceof UsageError || error instanceof TracedIdError) {
    console.error(`error: ${error.message}`);
    return STATUS.badUsage;
  }
  if (error instanceof HeddleError) {
    printDiagnostics(error.diagnostics);
    return STATUS.badInput;
  }
  console.error('This is a bug in Heddle:', error);
  return STATUS.bug;
}

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has all that it wants.
  if (error.code === 'EPIPE') process.exit();
  console.error(`error: cannot write the output: ${error.message}`);
  process.exit(STATUS.badInput);
});

createCommand()
  .parseAsync()
  .catch((error: unknown) => {
    process.exitCode = report(error);
  });
