/** Types and files that the tests of the data formats share. */
import { readFileSync } from 'node:fs';
import { tableOf } from '../../src/formats/table.ts';
import { naturalLayout } from '../../src/ir/layout.ts';
import { array, f32, u32, vector } from '../../src/ir/types.ts';
import { unpackValue } from '../../src/values/index.ts';
import { struct as namedStruct } from '../ir/structs.js';

export const struct = (members) => namedStruct('S', members);

export const BODY = array(struct({ position: vector(f32, 3), id: u32 }));
export const BODIES = [
  { position: [1, 2, 3], id: 4 },
  { position: [5, 6, 7], id: 8 },
];

export const tableFor = (type) => tableOf(naturalLayout(type), 'v');
export const valueOf = (type, { bytes }) => unpackValue(naturalLayout(type), bytes);
export const fixture = (name) => readFileSync(new URL(`files/${name}`, import.meta.url));
