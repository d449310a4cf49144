/** Stands in for these globals in the bundles for Node, because Jest's jsdom environment lacks them. */
export { TextDecoder, TextEncoder } from 'node:util';
