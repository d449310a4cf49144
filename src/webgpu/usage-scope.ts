/** Within a render pass or a bundle, a buffer or a part of a texture that is written can be used in no other way. */
import type { BindGroup, MemoryBinding } from './bind-group.ts';
import type { Buffer } from './buffer.ts';
import { refuse } from './errors.ts';
import type { Aspect } from './textures/formats.ts';
import type { Texture } from './textures/texture.ts';
import type { TextureView } from './textures/view.ts';

/** Two uses go together only if they are the same. All that leave the contents alone are `reading`. */
export type Use = 'reading' | 'writable storage' | 'write-only storage' | 'an attachment';

interface ViewUse {
  readonly view: TextureView;
  readonly aspect: Aspect;
  readonly use: Use;
}

export function useOf({ writable, entry: { resource } }: MemoryBinding): Use {
  if (!writable) return 'reading';
  return resource.kind === 'storageTexture' && resource.access === 'write-only'
    ? 'write-only storage'
    : 'writable storage';
}

export function refuseMixedUse({ name }: Buffer | Texture, first: Use, second: Use): never {
  refuse(`${name} is used both for ${first} and for ${second}`);
}

export class UsageScope {
  readonly #groups = new Set<BindGroup>();
  readonly #buffers = new Map<Buffer, Use>();
  readonly #textures = new Map<Texture, ViewUse[]>();

  /** Every entry counts, whether or not a pipeline reads it. */
  addGroup(group: BindGroup): void {
    if (this.#groups.has(group)) return;
    this.#groups.add(group);
    for (const binding of group.bindings) {
      if (binding.kind === 'buffer') this.addBuffer(binding.buffer, useOf(binding));
      else if (binding.kind === 'texture') this.addView(binding.view, useOf(binding));
    }
  }

  addBuffer(buffer: Buffer, use: Use = 'reading'): void {
    const earlier = this.#buffers.get(buffer);
    if (earlier === undefined) this.#buffers.set(buffer, use);
    else if (earlier !== use) refuseMixedUse(buffer, earlier, use);
  }

  /** The aspect may be left out of a view that has only one. */
  addView(view: TextureView, use: Use, aspect = view.format.aspects[0]): void {
    let uses = this.#textures.get(view.texture);
    if (!uses) this.#textures.set(view.texture, (uses = []));
    for (const earlier of uses) {
      if (earlier.aspect !== aspect || !earlier.view.overlaps(view)) continue;
      if (earlier.use !== use) refuseMixedUse(view.texture, earlier.use, use);
      // Programs make a new view for each draw, and the list must not grow with those.
      if (sameRange(earlier.view, view)) return;
    }
    uses.push({ view, aspect, use });
  }

  checkAvailable(): void {
    for (const buffer of this.#buffers.keys()) buffer.checkAvailable();
    for (const texture of this.#textures.keys()) texture.checkAvailable();
  }

  merge(other: UsageScope): void {
    for (const [buffer, use] of other.#buffers) this.addBuffer(buffer, use);
    for (const uses of other.#textures.values())
      for (const { view, use, aspect } of uses) this.addView(view, use, aspect);
  }
}

function sameRange({ range: a }: TextureView, { range: b }: TextureView): boolean {
  return (
    a.baseLevel === b.baseLevel &&
    a.levelCount === b.levelCount &&
    a.baseLayer === b.baseLayer &&
    a.layerCount === b.layerCount
  );
}
