import type { AliasClass } from '../analysis/aliasing.ts';
import { aliasClassOf } from '../analysis/aliasing.ts';
import type { Block, Func, Node, Operation, Region } from '../ir/nodes.ts';
import type { Memory } from '../ir/values.ts';
import { memoryOf, someNode, walk, walkOperations } from '../ir/walk.ts';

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
  const restartable = new Set<Node>();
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
  const commits = (operation: Operation) => {
    const { op } = operation;
    const aliasClass = op === 'write' || op === 'writeRecord' || op === 'declare' ? classOf(operation) : undefined;
    return op === 'update' || op === 'call' || (aliasClass !== undefined && read.has(aliasClass));
  };
  /** As if every read in it came before every write. */
  const mayCommit = (block: Block) => {
    walkOperations(block, noteRead);
    return someNode(block, (node) => node.kind === 'operation' && commits(node));
  };
  const noteAll = (block: Block, nodes: Set<Node>) => walk(block, (node) => node.kind !== 'jump' && nodes.add(node));

  const visitRegion = ({ form, bodies }: Region) => {
    if (form === 'loop') {
      committed = mayCommit(bodies[0]);
      if (!committed) noteAll(bodies[0], restartable);
      return;
    }
    bodies.forEach(visit);
    if (form === 'if' && committed && mayCommit(bodies[1])) noteAll(bodies[0], overtaken);
  };
  const visit = (block: Block) => {
    for (const node of block.nodes) {
      if (committed) return;
      restartable.add(node);
      if (node.kind === 'region') visitRegion(node);
      else {
        noteRead(node);
        committed = commits(node);
      }
    }
  };
  visit(func.body);
  return { together: restartable, parted: new Set([...restartable].filter((node) => !overtaken.has(node))) };
}
