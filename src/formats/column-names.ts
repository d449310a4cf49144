/** Matches the names in a file to a table's columns. */
import { dataError } from './errors.ts';
import type { Table } from './table.ts';
import { describeTable, hasMembers, memberPath } from './table.ts';

/** So that `Position X`, `position_x` and `position.x` agree. */
function loosely(name: string): string {
  const words = name.normalize().toLowerCase();
  return words.replace(/(?<=\d)[^\p{L}\p{N}]+(?=\d)/gu, '.').replace(/(?<!\d)\.|\.(?!\d)|[^\p{L}\p{N}.]/gu, '');
}

/** A vector's component may also go by its colour or its index. */
function spellings(path: string): string[] {
  const index = /(^|\.)[xyzw]$/.test(path) ? 'xyzw'.indexOf(path.slice(-1)) : -1;
  const stem = path.slice(0, -1);
  return index < 0 ? [path] : [path, `${stem}${'rgba'[index]}`, `${stem}${index}`];
}

const REPEATED = -1;

function positionsOf(names: readonly string[]): Map<string, number> {
  const positions = new Map<string, number>();
  for (const [position, name] of names.entries()) positions.set(name, positions.has(name) ? REPEATED : position);
  positions.delete('');
  return positions;
}

/** For each column, where its name is among `names`. The buffer's own name may come before it. */
export function findColumns({ name, columns }: Table, names: readonly string[]): (number | undefined)[] {
  const [exact, loose] = [positionsOf(names), positionsOf(names.map(loosely))];
  return columns.map(({ path }) => {
    if (path === '') return exact.get(name) ?? loose.get(loosely(name));
    const candidates = (): string[] => spellings(path).flatMap((each) => [memberPath(name, each), each]);
    const positions = exact.has(path) ? [exact.get(path)] : candidates().map((each) => loose.get(loosely(each)));
    return positions.find((position) => position !== undefined);
  });
}

/**
 * For each column, which of `names` holds it. Others are left out. Only a struct insists on its own names: any others
 * are taken in order, if there are as many as columns.
 */
export function matchColumns(table: Table, names: readonly string[], origin: string): number[] {
  const { name, columns } = table;
  const found = findColumns(table, names);
  const label = (index: number): string => `'${columns[index].path || name}'`;
  const repeated = found.indexOf(REPEATED);
  if (repeated >= 0) throw dataError(`${origin}: several columns are named ${label(repeated)}; rename all but one`);
  const taken = new Set<number | undefined>([undefined]);
  const missing = found.findIndex((position) => taken.size === taken.add(position).size);
  if (missing < 0) return found as number[];
  // A first column without a name numbers the rows, as pandas and R write it.
  const first = names[0] === '' ? 1 : 0;
  const isInOrder = found.every((position, index) => position === undefined || position === first + index);
  if (!hasMembers(table) && isInOrder && names.length - first === columns.length)
    return columns.map((_, index) => first + index);
  const given = `${names.slice(0, 16).join(', ').slice(0, 200)}${names.length > 16 ? ', …' : ''}`;
  throw dataError(
    `${origin}: ${describeTable(table)} needs a column named ${label(missing)}, and the columns are ${given}; ` +
      'rename one, or remove the names to take every value in order',
  );
}
