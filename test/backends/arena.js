/** A heap in which every area that a kernel is given lies among guards. */
import { createRequire } from 'node:module';
import { ARGUMENTS, BINDING, HEAP_MARGIN, MEMORY_ALIGNMENT } from '../../src/backends/abi.ts';

const GUARD = 0xa5;
const WASM_PAGE = 65536;

/** How many areas an arena has room for, and how large each may be: a whole number of pages on every system. */
export const SMALL_ROOM = { slots: 7, slotBytes: 16384 };

/** Each area has a slot, and lies at its start and its end by turns. The slots are a slot apart. */
class Arena {
  /** What the code adds to an offset to make an address. */
  origin = 0n;
  #runs = 0;

  constructor(first, { slots, slotBytes }) {
    const initial = Math.ceil((first + 2 * slots * slotBytes) / WASM_PAGE);
    this.heap = new WebAssembly.Memory({ initial, maximum: 65536, shared: true });
    this.bytes = new Uint8Array(this.heap.buffer).fill(GUARD);
    this.untouched = Buffer.alloc(slotBytes, GUARD);
    this.slots = Array.from(
      { length: slots },
      (_, index) => new Uint8Array(this.heap.buffer, first + 2 * index * slotBytes, slotBytes),
    );
  }

  /** Gives `run(bindings, options)`, which updates the typed arrays in place. `call` takes offsets in the heap. */
  runner({ scratchBytes, constants }, call) {
    return (bindings, { cancelled = false, workgroups = [1, 1, 1], range = [0, 0, 0, 1] } = {}) => {
      this.#runs++;
      const bound = bindings.map((binding, slot) => this.#place(slot, binding.byteLength, 4));
      const sizes = [ARGUMENTS.bindings + bindings.length * BINDING.size, scratchBytes, constants.length];
      const [block, scratch, table] = sizes.map((size, index) =>
        this.#place(bound.length + index, size, MEMORY_ALIGNMENT),
      );
      table.set(constants);
      bound.forEach((area, slot) => area.set(new Uint8Array(bindings[slot].buffer)));
      this.#writeArguments(block, { workgroups, cancelled, table, bound });
      call(block.byteOffset, scratch.byteOffset, ...range);
      bound.forEach((area, slot) => new Uint8Array(bindings[slot].buffer).set(area));
      for (const area of [...bound, block, scratch, table]) area.fill(GUARD);
      const strays = this.watched().filter((guards) => !this.untouched.subarray(0, guards.length).equals(guards));
      for (const guards of strays) guards.fill(GUARD);
      if (strays.length > 0) throw new Error(`stray writes in ${strays.length} ranges`);
    };
  }

  watched() {
    return this.slots;
  }

  #place(slot, size, alignment) {
    const room = this.slots[slot]?.length ?? -1;
    if (size > room) throw new Error(`the arena has no room for area ${slot}, of ${size} bytes`);
    const start = this.#runs % 2 ? 0 : Math.floor((room - size) / alignment) * alignment;
    return this.slots[slot].subarray(start, start + size);
  }

  #writeArguments(block, { workgroups, cancelled, table, bound }) {
    const view = new DataView(block.buffer, block.byteOffset);
    const setAddress = (field, area) => view.setBigUint64(field, this.origin + BigInt(area.byteOffset), true);
    workgroups.forEach((count, axis) => view.setUint32(ARGUMENTS.workgroupCounts + axis * 4, count, true));
    view.setUint32(ARGUMENTS.cancelled, Number(cancelled), true);
    setAddress(ARGUMENTS.constants, table);
    bound.forEach((area, slot) => {
      setAddress(ARGUMENTS.bindings + slot * BINDING.size + BINDING.address, area);
      view.setUint32(ARGUMENTS.bindings + slot * BINDING.size + BINDING.byteLength, area.length, true);
    });
  }
}

/** The first binding is as near to address zero as the heap allows, where a wrapped address would trap. */
export class SandboxArena extends Arena {
  constructor(room) {
    super(HEAP_MARGIN, room);
  }

  watched() {
    const after = this.slots.map(({ byteOffset, length }) =>
      this.bytes.subarray(byteOffset + length, byteOffset + 2 * length),
    );
    return [this.bytes.subarray(0, HEAP_MARGIN), ...this.slots, ...after];
  }
}

/** The pages between the slots are forbidden, so even a stray read ends the process. */
export class NativeArena extends Arena {
  constructor(llvm, room) {
    super(room.slotBytes, room);
    this.origin = llvm.addressOf(this.bytes);
    const system = createRequire(import.meta.url)('koffi').load(process.platform === 'win32' ? 'kernel32.dll' : null);
    const forbid = pageForbidder(system, room.slotBytes);
    for (let fence = 0; fence <= room.slots; fence++) {
      if (!forbid(this.origin + BigInt(2 * fence * room.slotBytes))) throw new Error('could not protect a page');
    }
  }
}

function pageForbidder(system, bytes) {
  if (process.platform !== 'win32') {
    const protect = system.func('int mprotect(void *, size_t, int)');
    return (address) => protect(address, bytes, 0) === 0;
  }
  const protect = system.func('int VirtualProtect(void *, size_t, uint32_t, void *)');
  return (address) => protect(address, bytes, 1, new Uint32Array(1)) !== 0;
}
