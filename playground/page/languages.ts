/** Syntax colouring. The colours themselves are in the style sheet, for light and for dark. */
import { StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { simpleMode } from '@codemirror/legacy-modes/mode/simple-mode';
import { classHighlighter } from '@lezer/highlight';

const KEYWORDS = `alias block break case const const_assert constant continue continuing default device diagnostic
  discard do else enable extern false fn for if in inline inout kernel layout let loop namespace out override requires
  return shared static struct switch template thread true typedef uniform using var while`;

const TYPES =
  /(?:[biu]?vec[234][fhiu]?|mat[234](?:x[234])?[fh]?|[fiu](?:8|16|32|64)|(?:bool|u?int|float|half|double)(?:[234](?:x[234])?)?|void|array|atomic|ptr|sampler\w*|texture_\w+|Op[A-Z]\w*)\b/;

/** One mode serves WGSL, the targets and the IR, which differ little in their tokens. */
export const shaderLanguage = StreamLanguage.define(
  simpleMode({
    start: [
      { regex: /\/\/.*/, token: 'comment' },
      { regex: /\/\*/, token: 'comment', push: 'comment' },
      { regex: /"(?:[^\\"]|\\.)*"/, token: 'string' },
      { regex: /[@#]\w+/, token: 'meta' },
      { regex: new RegExp(`(?:${KEYWORDS.split(/\s+/).join('|')})\\b`), token: 'keyword' },
      { regex: TYPES, token: 'typeName' },
      { regex: /%[\w.]+|[A-Za-z_]\w*/, token: 'variableName' },
      { regex: /0x[\da-f]+\w*|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?\w*/i, token: 'number' },
      { regex: /[{([]/, indent: true },
      { regex: /[})\]]/, dedent: true },
    ],
    comment: [
      { regex: /\*\//, token: 'comment', pop: true },
      { regex: /\/\*/, token: 'comment', push: 'comment' },
      { regex: /./, token: 'comment' },
    ],
    languageData: { commentTokens: { line: '//' }, indentOnInput: /^\s*\}$/ },
  }),
);

export const highlighting = syntaxHighlighting(classHighlighter);
