/** A graph's errors name a path, such as `node 'hills', input 'scale'`. This finds it in the text. */
import { jsonLanguage } from '@codemirror/lang-json';
import type { Problem } from '../protocol.ts';

type SyntaxNode = ReturnType<typeof jsonLanguage.parser.parse>['topNode'];

export function placeInGraph(source: string, problem: Problem): Problem {
  const tree = jsonLanguage.parser.parse(source);
  const cursor = tree.cursor();
  do {
    if (cursor.type.isError) return { ...problem, from: cursor.from, to: cursor.to };
  } while (cursor.next());

  const [path = ''] = /\w+(?:, \w+ '[^']*')+/.exec(problem.message) ?? [];
  let object = tree.topNode.firstChild;
  let name: SyntaxNode | null | undefined;
  for (const [, kind, key] of path.matchAll(/, (\w+) '([^']*)'/g)) {
    const owner = kind === 'field' ? object : propertyOf(source, object, `${kind}s`)?.lastChild;
    const property = propertyOf(source, owner, key);
    if (!property) break;
    [name, object] = [property.firstChild, property.lastChild];
  }
  return name ? { ...problem, from: name.from, to: name.to } : problem;
}

function propertyOf(source: string, object: SyntaxNode | null | undefined, key: string): SyntaxNode | undefined {
  const isWanted = ({ firstChild: name }: SyntaxNode) => source.slice(name?.from, name?.to) === JSON.stringify(key);
  return object?.getChildren('Property').find(isWanted);
}
