/** How clang and its translator are run. */
import type { Toolchain } from './toolchain.ts';

const EXTENSIONS = [
  ...['fp64', 'fp16', 'byte_addressable_store', 'int64_base_atomics', 'int64_extended_atomics', '3d_image_writes'],
  ...['global_int32_base_atomics', 'global_int32_extended_atomics'],
  ...['local_int32_base_atomics', 'local_int32_extended_atomics'],
];

const LANGUAGE = [
  ...['-x', 'cl', '-cl-std=CL1.2', '-cl-kernel-arg-info', '-D__OPENCL_VERSION__=120', '-D__IMAGE_SUPPORT__=1'],
  `-cl-ext=-all,${EXTENSIONS.map((name) => `+cl_khr_${name}`).join()}`,
  // The builtins come from clang's own tables, which saves parsing a header of nearly a megabyte.
  ...['-finclude-default-header', '-fdeclare-opencl-builtins'],
  // Those tables lack the aligned forms for one `half`, which do what the plain ones do.
  '-Dvloada_half=vload_half',
  ...['', '_rte', '_rtz', '_rtp', '_rtn'].map((mode) => `-Dvstorea_half${mode}=vstore_half${mode}`),
  // By C99's rule an `inline` function has no body unless it is inlined, which nothing is at -O0. GNU's rule
  // moves that fault to `extern inline`, so it is left to serve only the other spellings.
  ...['-Dinline=', '-fgnu89-inline'],
];

/** Optimised code has integers of odd widths, which SPIR-V lacks. `-H` lists the included files. */
const COMMON = ['-cc1', ...LANGUAGE, '-O0', '-disable-free', '-fno-caret-diagnostics', '-ferror-limit', '20', '-H'];

/** SPIR-V's own types have neither signs nor the names of members. */
const DEBUG_INFORMATION = ['-debug-info-kind=limited', '-dwarf-version=5', '-fdebug-compilation-dir=.'];

/** clang's own back end leaves these functions undefined, and knows the ones that replace them. */
const BACK_END_MACROS = [
  ...['atomic', 'atom'].flatMap((prefix) => [
    `-D${prefix}_inc(p)=${prefix}_add(p,1)`,
    `-D${prefix}_dec(p)=${prefix}_sub(p,1)`,
    `-D${prefix}_xchg(p,x)=__atomic_exchange_n(p,x,__ATOMIC_RELAXED)`,
  ]),
  ...['-Datomic_min=atom_min', '-Datomic_max=atom_max'],
  ...['', 'read_', 'write_'].map((prefix) => `-D${prefix}mem_fence(flags)=__atomic_thread_fence(__ATOMIC_SEQ_CST)`),
];

/** For clang's front end alone, from its standard input to its standard output. */
export function clangFlags({ version, translator }: Toolchain, own: readonly string[], debug: boolean): string[] {
  const target = translator
    ? ['-triple', 'spir64', '-emit-llvm-bc', '-disable-llvm-passes', ...(debug ? DEBUG_INFORMATION : [])]
    : ['-triple', 'spirv64', '-emit-obj', ...BACK_END_MACROS];
  // The translator of this one version cannot read the pointers that its clang makes by default.
  const pointers = version === 15 ? ['-no-opaque-pointers'] : [];
  return [...COMMON, ...target, ...pointers, ...own, '-o', '-', '-'];
}

export function translatorFlags(relaxed: boolean, promotes = false): string[] {
  return [
    '--preserve-ocl-kernel-arg-type-metadata-through-string',
    '--spirv-debug-info-version=ocl-100',
    '--spirv-allow-unknown-intrinsics=llvm.',
    ...(promotes ? ['--spirv-mem2reg'] : []),
    ...(relaxed ? ['--spirv-fp-contract=fast'] : []),
    ...['-o', '-', '-'],
  ];
}
