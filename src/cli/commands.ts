/** The command line's grammar. */
import { Command, Option } from 'commander';
import { LANGUAGES, STAGES } from '../api/sources.ts';
import { assignmentsOf, readConstant, readCount, readCounts, readDefine, readSeconds, readSize } from './arguments.ts';
import { check } from './check.ts';
import { compile, TARGETS } from './compile.ts';
import { readDataFile, readDataSource } from './data.ts';
import { doctor } from './doctor.ts';
import { explain } from './explain.ts';
import { map, readMapOutput } from './map.ts';
import { readArgumentSource } from './opencl.ts';
import { addPlayground } from './playground.ts';
import { readPicturePath, render } from './render.ts';
import { run } from './run.ts';
import { checkLanguageOptions } from './shader-file.ts';
import { limitTime } from './supervise.ts';

declare const HEDDLE_VERSION: string;

const RUN_HELP = `
VALUE is inline JSON, zeros:N (N elements), zeros:WxH (a blank picture), or a .json, .csv, .npy, .bin or .png file.
A texture takes a .png, .npy or .csv file or zeros:WxH, and a sampler its descriptor as JSON, such as {}.
An OpenCL kernel's __local argument takes local:BYTES.
With no --out, the buffers and textures that the shader can write are printed as one JSON object.

Example:
  heddle run saxpy.wgsl --invocations 3 --bind 'params={"n":3,"a":2}' --bind 'x=[1,2,3]' --bind y=zeros:3`;

const MAP_HELP = `
VALUE is as for run. A parameter takes one value for all elements, or a list with one for each.
With no --out, the outputs are printed as one JSON object.

Example:
  heddle map shade.wgsl --function shade --bind 'normal=[[0,0,1],[0,1,0]]' --bind gain=0.5`;

const RENDER_HELP = `
VALUE is as for run. A sampler that is not bound filters linearly.
An input of two floats runs from (0, 0) at the top left to (1, 1), unless the file has a vertex stage to give it.

Example:
  heddle render rings.wgsl --size 640x360 --bind time=1.5 --out rings.png`;

const constantOption = (): Option =>
  new Option('--constant <NAME=VALUE>', "an override's value; repeatable").argParser(assignmentsOf(readConstant));
const uniformOption = (): Option =>
  new Option('--bind <NAME=VALUE>', "a uniform's value, as JSON or a .json, .csv or .npy file; repeatable").argParser(
    assignmentsOf(readDataSource),
  );
const mathOption = (): Option =>
  new Option('--math <mode>', 'strict gives the same bits everywhere').choices(['fast', 'strict']);

function shaderCommand(program: Command, name: string, description: string): Command {
  const collect = (folder: string, earlier: readonly string[] = []): string[] => [...earlier, folder];
  return program
    .command(name)
    .description(description)
    .addOption(new Option('--language <name>', 'whatever the extension says').choices(LANGUAGES))
    .addOption(new Option('--stage <name>', "a GLSL shader's stage, whatever the extension says").choices(STAGES))
    .option('-D, --define <NAME[=VALUE]>', 'a GLSL or OpenCL macro; repeatable', readDefine)
    .option('-I, --include <folder>', 'where #include looks; repeatable', collect)
    .option('--build-options <text>', "OpenCL's, such as '-cl-fast-relaxed-math -DN=4'")
    .hook('preAction', (command) => checkLanguageOptions(command.args, command.opts()));
}

function pipelineCommand(program: Command, name: string, description: string): Command {
  return shaderCommand(program, name, description)
    .argument('<file>', 'the shader')
    .option('--entry <name>', 'the entry point, where there are several')
    .addOption(constantOption());
}

function withRunOptions(command: Command): Command {
  return withEngineOptions(
    command.option('--size <WxH>', 'the size of the pictures written, where nothing else shows it', readSize),
  );
}

function withEngineOptions(command: Command): Command {
  return (
    command
      .addOption(new Option('--backend <name>', 'what runs the shader').choices(['wasm', 'llvm', 'interpreter']))
      .option('--threads <count>', 'how many threads (default: one for each core)')
      .addOption(mathOption())
      .option('--sanitize', 'report accesses out of bounds, races and divergent barriers')
      // A flag of its own, since an optional value would swallow the file that follows `--sanitize`.
      .option('--sanitize=all', 'also report the operations that make a NaN or an infinity')
      .on('option:sanitize=all', () => command.setOptionValue('sanitize', 'all'))
      .option('--timeout <seconds>', 'stop a run that takes longer', readSeconds)
      .hook('preAction', (chosen) => limitTime(chosen.opts<{ timeout?: number }>().timeout))
  );
}

function addRun(program: Command): void {
  const invocations = new Option('--invocations <X,Y,Z>', 'how many invocations, rounded up to whole workgroups');
  const command = pipelineCommand(program, 'run', 'run a compute shader or an OpenCL kernel')
    .option('--workgroups <X,Y,Z>', 'how many workgroups (default: 1)', readCounts)
    .addOption(invocations.argParser(readCounts).conflicts('workgroups'))
    .option('--global <X,Y,Z>', 'OpenCL: how many work-items (default: the local size, or 1)', readCounts)
    .option('--local <X,Y,Z>', 'OpenCL: the size of a work-group (default: one that divides)', readCounts)
    .option('--offset <X,Y,Z>', 'OpenCL: the global id of the first work-item', readCounts)
    .option('--trace <X,Y,Z>', 'show the lines and values of the invocation with this global id', readCounts)
    .option('--bind <NAME=VALUE>', "a buffer's contents or an argument; repeatable", assignmentsOf(readArgumentSource))
    .option(
      '--out <NAME=FILE>',
      'write a buffer to a .json, .csv, .npy, .bin or .png file; repeatable',
      assignmentsOf(readDataFile),
    );
  withRunOptions(command).addHelpText('after', RUN_HELP).action(run);
}

function addMap(program: Command): void {
  const command = shaderCommand(program, 'map', 'run a function for each element of arrays')
    .argument('<file>', 'the shader or graph')
    .option('--function <name>', 'the function, where there are several')
    .addOption(constantOption())
    .option(
      '--bind <NAME=VALUE>',
      "a parameter's values or a buffer's contents; repeatable",
      assignmentsOf(readDataSource),
    )
    .option('--indices <VALUE>', 'the only elements to compute', readDataSource)
    .option('--count <N>', 'how many elements, where no parameter shows it', readCount)
    .option('--out <[NAME=]FILE>', 'write the result or another output to a file; repeatable', readMapOutput);
  withRunOptions(command).addHelpText('after', MAP_HELP).action(map);
}

function addRender(program: Command): void {
  const command = pipelineCommand(program, 'render', 'run a fragment shader for each pixel of a picture')
    .requiredOption('--size <WxH>', 'the size of the picture', readSize)
    .requiredOption('--out <file>', 'the .png, .npy or .csv file to write', readPicturePath)
    .option('--bind <NAME=VALUE>', 'a buffer, a texture or a sampler; repeatable', assignmentsOf(readDataSource))
    .option('--vertices <N>', "how many the file's own vertex stage draws (default: 3)", readCount);
  withEngineOptions(command).addHelpText('after', RENDER_HELP).action(render);
}

export function createCommand(): Command {
  const program = new Command('heddle')
    .description('Run WGSL, GLSL and SPIR-V shaders and OpenCL kernels on the CPU, in SIMD and on every core.')
    .version(HEDDLE_VERSION)
    .showHelpAfterError('(add --help for the options)')
    .exitOverride();
  addRun(program);
  addMap(program);
  addRender(program);
  shaderCommand(program, 'check', 'report the errors and warnings in shaders')
    .argument('<files...>', 'the shaders')
    .action(check);
  pipelineCommand(program, 'explain', "show each loop's trip count and each memory access's pattern")
    .addOption(uniformOption())
    .option('--json', 'print the report as JSON')
    .action(explain);
  pipelineCommand(program, 'compile', 'translate a shader, or write the code that would run on this machine')
    .addOption(new Option('--to <target>', 'the kind of code').choices(TARGETS).makeOptionMandatory())
    .option('-o, --output <file>', 'where to write it (default: standard output)')
    .addOption(uniformOption())
    .option('--bounds-checks', 'out of bounds, make a load give zero and drop a store')
    .option('--bindings <file>', 'write where each binding went, as JSON')
    .addOption(mathOption())
    .action(compile);
  addPlayground(program);
  program
    .command('doctor')
    .description('show the back ends, tools and processor features that were found')
    .option('--json', 'print them as JSON')
    .action(doctor);
  return program;
}
