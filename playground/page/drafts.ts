/** The user's edits to each example, kept in the browser's storage. */
import type { Sketch } from '../protocol.ts';
import type { Example } from './examples.ts';

/** Those that the storage refused still last until the page closes. */
const unsaved = new Map<Example, Sketch>();

const keyOf = ({ id }: Example) => `heddle playground ${id}`;

function isSketch(value: unknown): value is Sketch {
  const { source, values, sanitize } = Object(value) as Record<string, unknown>;
  if (typeof values !== 'object' || values === null || typeof sanitize !== 'boolean') return false;
  return [source, ...(Object.values(values) as unknown[])].every((text) => typeof text === 'string');
}

export function loadDraft(example: Example): Sketch {
  try {
    const draft: unknown = unsaved.get(example) ?? JSON.parse(localStorage.getItem(keyOf(example)) ?? 'null');
    return isSketch(draft) ? draft : example.sketch;
  } catch {
    return example.sketch;
  }
}

/** Whether it will outlast the page. An example that is unchanged is not stored, so that a newer one replaces it. */
export function saveDraft(example: Example, sketch: Sketch): boolean {
  const text = JSON.stringify(sketch);
  try {
    if (text === JSON.stringify(example.sketch)) localStorage.removeItem(keyOf(example));
    else localStorage.setItem(keyOf(example), text);
    unsaved.delete(example);
    return true;
  } catch {
    unsaved.set(example, sketch);
    return false;
  }
}
