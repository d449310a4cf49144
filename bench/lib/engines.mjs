// The engines: which driver runs each one, and with what settings and environment.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir, machine } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const peers = resolve(process.env.HEDDLE_PEERS || join(homedir(), '.cache', 'heddle-peers'));
const LAVAPIPE_ICD = join(peers, 'mesa/share/vulkan/icd.d', `lvp_icd.${machine()}.json`);
const SWIFTSHADER_ICD = '/usr/lib/chromium/vk_swiftshader_icd.json';
const OCLGRIND_RUNTIME = '/usr/lib/oclgrind/liboclgrind-rt.so';

function installed(path, remedy = 'run install-peers.sh or set HEDDLE_PEERS') {
  if (!existsSync(path)) throw new Error(`${path} is missing: ${remedy}`);
  return path;
}

function peerModule(name) {
  installed(join(peers, 'node_modules', name));
  return createRequire(join(peers, 'package.json')).resolve(name);
}

const dawn = (icd, env) => ({
  driver: 'webgpu',
  settings: { module: peerModule('webgpu'), flags: ['backend=vulkan'], napWhileWaiting: true },
  env: {
    VK_DRIVER_FILES: icd,
    LD_LIBRARY_PATH: [join(peers, 'vulkan-loader'), process.env.LD_LIBRARY_PATH].filter(Boolean).join(delimiter),
    MESA_SHADER_CACHE_DISABLE: 'true',
    ...env,
  },
});

const FAST_MATH = '-cl-fast-relaxed-math';

const pocl = (buildOptions) => ({
  driver: 'opencl',
  settings: { koffi: peerModule('koffi'), library: installed(join(peers, 'pocl/lib/libOpenCL.so.1')), buildOptions },
  env: { OCL_ICD_VENDORS: join(peers, 'pocl/etc/OpenCL/vendors'), POCL_KERNEL_CACHE: '0' },
});

const PEERS = {
  lavapipe: () => dawn(installed(LAVAPIPE_ICD)),
  'lavapipe-512': () => dawn(installed(LAVAPIPE_ICD), { LP_NATIVE_VECTOR_WIDTH: '512' }),
  swiftshader: () => dawn(installed(SWIFTSHADER_ICD, "install Debian's chromium")),
  pocl: () => pocl(''),
  'pocl-fast': () => pocl(FAST_MATH),
  js: () => ({ driver: 'js', settings: {}, env: {} }),
};

export const peerNames = Object.keys(PEERS);

function isInstalled(name) {
  try {
    PEERS[name]();
    return true;
  } catch {
    return false;
  }
}

export const installedPeerNames = peerNames.filter(isInstalled);

export const peerEngine = (label) => ({ label, isPeer: true, ...PEERS[label]() });

const provider = (label, module, flags) => ({
  label,
  isPeer: false,
  driver: 'webgpu',
  settings: { module, flags },
  env: {},
});

const library = (backend, module) => ({
  label: backend,
  isPeer: false,
  driver: 'heddle-opencl',
  settings: { module, backend, buildOptions: FAST_MATH },
  env: {},
});

const built = (name) => installed(fileURLToPath(new URL(`../../dist/${name}`, import.meta.url)), 'run npm run build');

/** The built Heddle, once for each of its compiling back ends that works on this machine. */
export function heddleEngines({ opencl } = {}) {
  const { backends } = JSON.parse(execFileSync(process.execPath, [built('heddle.cjs'), 'doctor', '--json']));
  return backends
    .filter(({ name, available }) => available && name !== 'interpreter')
    .map(({ name }) =>
      opencl ? library(name, built('index.js')) : provider(name, built('webgpu.js'), [`backend=${name}`]),
    );
}

/** The command `oclgrind --data-races` does no more than load this library and set this variable. */
export function sanitiserEngines() {
  const heddle = { module: built('index.js'), sanitize: true, buildOptions: '' };
  const oclgrind = {
    koffi: 'koffi',
    library: installed(OCLGRIND_RUNTIME, "install Debian's oclgrind"),
    buildOptions: '',
  };
  return [
    { label: 'heddle', isPeer: false, driver: 'heddle-opencl', settings: heddle, env: {} },
    { label: 'oclgrind', isPeer: true, driver: 'oclgrind', settings: oclgrind, env: { OCLGRIND_DATA_RACES: '1' } },
  ];
}

/** Parses "label=path/to/module.js[,flag=value...]". */
export function providerEngine(text) {
  const [, label, rest] = /^([^=,]+)=(.+)$/.exec(text) ?? [];
  if (!label) throw new Error(`--provider wants label=module.js[,flag=value...], not "${text}"`);
  const [path, ...flags] = rest.split(',');
  return provider(label, installed(resolve(path), 'check the --provider path'), flags);
}
