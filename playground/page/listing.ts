/** Shows the IR or a translation, and offers it as a file. */
import { EditorState } from '@codemirror/state';
import { EditorView, lineNumbers } from '@codemirror/view';
import type { Listing, ListingName } from '../protocol.ts';
import { find } from './dom.ts';
import { highlighting, shaderLanguage } from './languages.ts';

export const LISTINGS: Record<ListingName, { title: string; file: string; caption: string }> = {
  ir: { title: 'IR', file: 'shader.ir', caption: 'The source in Heddle’s SSA form, from which all else is made.' },
  simd: { title: 'SIMD', file: 'kernel.ir', caption: 'The optimised, vectorised IR that becomes WebAssembly.' },
  wgsl: { title: 'WGSL', file: 'shader.wgsl', caption: 'For WebGPU.' },
  glsl: { title: 'GLSL', file: 'shader.glsl', caption: 'For Vulkan.' },
  hlsl: { title: 'HLSL', file: 'shader.hlsl', caption: 'For Direct3D.' },
  msl: { title: 'MSL', file: 'shader.metal', caption: 'For Metal.' },
  cuda: { title: 'CUDA', file: 'shader.cu', caption: 'For NVIDIA’s GPUs.' },
  spirv: { title: 'SPIR-V', file: 'shader.spv', caption: 'For Vulkan. The download is the binary.' },
};

const EXTENSIONS = [
  [lineNumbers(), shaderLanguage, highlighting],
  EditorState.readOnly.of(true),
  EditorView.contentAttributes.of({ 'aria-label': 'Generated code' }),
];

export class ListingView {
  readonly #view = new EditorView({ parent: find('code'), extensions: EXTENSIONS });
  readonly #caption = find('caption');
  readonly #download = find<HTMLAnchorElement>('download');

  /** A string is the reason that there is none. */
  show(name: ListingName, listing: Listing | string): void {
    const isMissing = typeof listing === 'string';
    const { doc } = this.#view.state;
    this.#view.dispatch({ changes: { from: 0, to: doc.length, insert: isMissing ? '' : listing.text } });
    this.#caption.textContent = isMissing ? listing : LISTINGS[name].caption;
    find('code').hidden = this.#download.hidden = isMissing;
    URL.revokeObjectURL(this.#download.href);
    if (isMissing) return;
    const file = new Blob([listing.bytes?.slice() ?? listing.text], { type: 'application/octet-stream' });
    Object.assign(this.#download, { href: URL.createObjectURL(file), download: LISTINGS[name].file });
  }
}
