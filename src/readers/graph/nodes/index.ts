/** Every kind of node, declared once for the checker, the emitter, the schema and the builder's types. */
import { colorNodes } from './colors.ts';
import type { NodeDefinition } from './definition.ts';
import { flowNodes } from './flow.ts';
import { logicNodes } from './logic.ts';
import { mathsNodes } from './maths.ts';
import { noiseNodes } from './noise.ts';
import { transformNodes } from './transforms.ts';
import { vectorNodes } from './vectors.ts';

const allNodes = () => ({
  ...mathsNodes(),
  ...logicNodes(),
  ...vectorNodes(),
  ...colorNodes(),
  ...transformNodes(),
  ...noiseNodes(),
  ...flowNodes(),
});

export type NodeTable = ReturnType<typeof allNodes>;

let table: ReadonlyMap<string, NodeDefinition> | undefined;

/** Made at its first use, so that programs without graphs do not wait for it. */
export function nodeTable(): ReadonlyMap<string, NodeDefinition> {
  return (table ??= new Map<string, NodeDefinition>(Object.entries(allNodes())));
}
