import type { AliasClass } from '../analysis/aliasing.ts';
import { aliasClassOf } from '../analysis/aliasing.ts';
import type { Block, Func, Node, Operation } from '../ir/nodes.ts';
import type { Memory } from '../ir/values.ts';
import { memoryOf, walk, walkOperations } from '../ir/walk.ts';

export interface Restartable {
  /** Where all lanes go the same way. */
  readonly together: ReadonlySet<Node>;
  /** Where they may have parted. The arms of an `if` then run one after the other, in either order. */
  readonly parted: ReadonlySet<Node>;
}

/**
 * The nodes before which a vector can still give up and run the function again from its start.
 *
 * Running again repeats every write so far, with the same values, unless one of them changed something that had
 * been read. So the point of no return is the first write to a memory that may have been read before, or the first
 * atomic or call. A private memory that does not outlive the function starts afresh, and does not count.
 */
export function findRestartable(func: Func, lasting: ReadonlySet<Memory>): Restartable {
  const restartable: Node[] = [];
  const overtaken = new Set<Node>();
  const read = new Set<AliasClass>();
  let committed = false;

  const classOf = (operation: Operation) => {
    const memory = memoryOf(operation);
    return memory && (memory.space !== 'private' || lasting.has(memory)) ? aliasClassOf(memory) : undefined;
  };
  const noteRead = (operation: Operation) => {
    const aliasClass = operation.op === 'read' || operation.op === 'readRecord' ? classOf(operation) : undefined;
    if (aliasClass) read.add(aliasClass);
  };
  const noteWrite = (operation: Operation) => {
    const { op } = operation;
    const aliasClass = op === 'write' || op === 'writeRecord' || op === 'declare' ? classOf(operation) : undefined;
    committed ||= op === 'update' || op === 'call' || (aliasClass !== undefined && read.has(aliasClass));
  };
  const visit = (block: Block) => {
    for (const node of block.nodes) {
      if (committed) return;
      restartable.push(node);
      if (node.kind === 'operation') {
        noteRead(node);
        noteWrite(node);
      } else if (node.form !== 'loop') visitArms(node.bodies);
      else {
        // In a loop, every read may come before every write.
        walkOperations(node.bodies[0], noteRead);
        walkOperations(node.bodies[0], noteWrite);
        if (!committed) walk(node.bodies[0], (inner) => inner.kind !== 'jump' && restartable.push(inner));
      }
    }
  };
  const visitArms = (arms: readonly Block[]) => {
    const start = restartable.length;
    for (const arm of arms) {
      const end = restartable.length;
      visit(arm);
      if (!committed) continue;
      for (const node of restartable.slice(start, end)) overtaken.add(node);
      return;
    }
  };
  visit(func.body);
  return { together: new Set(restartable), parted: new Set(restartable.filter((node) => !overtaken.has(node))) };
}
