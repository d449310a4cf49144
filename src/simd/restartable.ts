import type { AliasClass } from '../analysis/aliasing.ts';
import { aliasClassOf } from '../analysis/aliasing.ts';
import type { Block, Func, Node, Operation } from '../ir/nodes.ts';
import type { Memory } from '../ir/values.ts';
import { memoryOf, walk, walkOperations } from '../ir/walk.ts';

/**
 * The nodes before which a vector can still give up and run the function again from its start.
 *
 * Running again repeats every write so far, with the same values, unless one of them changed something that had
 * been read. So the point of no return is the first write to a memory that may have been read before, or the first
 * atomic or call. A private memory that does not outlive the function starts afresh, and does not count.
 */
export function findRestartable(func: Func, lasting: ReadonlySet<Memory>): Set<Node> {
  const restartable = new Set<Node>();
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
      restartable.add(node);
      if (node.kind === 'operation') {
        noteRead(node);
        noteWrite(node);
      } else if (node.form !== 'loop') node.bodies.forEach(visit);
      else {
        // In a loop, every read may come before every write.
        walkOperations(node.bodies[0], noteRead);
        walkOperations(node.bodies[0], noteWrite);
        if (!committed) walk(node.bodies[0], (inner) => inner.kind !== 'jump' && restartable.add(inner));
      }
    }
  };
  visit(func.body);
  return restartable;
}
