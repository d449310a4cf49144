/** A test for the words of a text, which is split only when it is first needed. */
export function amongWords(text: string): (word: string) => boolean {
  let words: ReadonlySet<string> | undefined;
  return (word) => (words ??= new Set(text.split(/\s+/))).has(word);
}
