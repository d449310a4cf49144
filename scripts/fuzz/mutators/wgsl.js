/** Mutations of WGSL as a list of tokens. Its tree is found from brackets alone, so broken text has one too. */
import { placeIn, rearranged } from './bytes.js';
import * as WORDS from './wgsl-words.js';

const TOKEN =
  /\/\/.*|0[xX][\w.]+(?:(?<=[pP])[-+]\w+)?|\.?\d[\w.]*(?:(?<=[eE])[-+]\w+)?|[\p{XID_Continue}]+|->|&&|\|\||\+\+|--|(?:<<|>>(?= )|[-+*/%&|^<>=!])=?|\S/gu;
const CLOSERS = { '(': ')', '[': ']', '{': '}' };
const TEMPLATED = /^(vec\d|mat\dx\d|array|atomic|ptr|bitcast|var|texture_\w+)$/;
const KEYWORD =
  /^(fn|let|var|const|override|struct|alias|if|else|for|while|loop|switch|case|default|return|break|continue|continuing|discard|enable|requires|diagnostic|const_assert)$/;
const BEFORE_EXPRESSION = /^([-+*/%&|^<>=!]+|[([,]|return|if|while)$/;
const TYPE = /^([fiu]32|f16|bool|vec\d\w?|mat\dx\d\w?|array|atomic)$/;
/** In tokens. What lies this near is likely to be in scope. */
const NEARBY = 60;

export const tokensOf = (text) => (text.match(TOKEN) ?? []).filter((token) => !token.startsWith('//'));
export const textOf = (tokens) => tokens.map((token) => token + (/^[;{}]$/.test(token) ? '\n' : ' ')).join('');

const isNumber = (token = '') => /^\.?\d/.test(token);
const isName = (token = '') => /^[\p{L}_]/u.test(token) && !KEYWORD.test(token);

/** The place after the bracket that closes the one at `start`. */
function afterGroup(tokens, start) {
  const [opener, closer = '>'] = [tokens[start], CLOSERS[tokens[start]]];
  let [depth, at] = [0, start];
  do depth += tokens[at] === opener ? 1 : tokens[at] === closer ? -1 : 0;
  while (++at < tokens.length && depth > 0);
  return at;
}

/** Each of these gives the end of what starts at a place, if one does. */
export const ENDS = {
  type(tokens, at) {
    if (!TYPE.test(tokens[at]) && !(tokens[at - 1] === ':' && isName(tokens[at]))) return undefined;
    return tokens[at + 1] === '<' ? afterGroup(tokens, at + 1) : at + 1;
  },
  expression(tokens, at) {
    const token = tokens[at];
    if (!BEFORE_EXPRESSION.test(tokens[at - 1]) || !(isName(token) || isNumber(token) || token === '('))
      return undefined;
    let end = token === '(' ? at : at + 1;
    if (TEMPLATED.test(token) && tokens[end] === '<') end = afterGroup(tokens, end);
    while (/^[([.]$/.test(tokens[end])) end = tokens[end] === '.' ? end + 2 : afterGroup(tokens, end);
    const isDeclared = tokens[end] === ':' || TEMPLATED.test(tokens[at - 2]) || (TYPE.test(token) && end === at + 1);
    return isDeclared ? undefined : end;
  },
  /** Or a declaration. */
  statement(tokens, at) {
    if ((at > 0 && !/^[;{}]$/.test(tokens[at - 1])) || /^(}|else)$/.test(tokens[at])) return undefined;
    for (let end = at; end < tokens.length && !/^[})]$/.test(tokens[end]);) {
      const token = tokens[end];
      end = Object.hasOwn(CLOSERS, token) ? afterGroup(tokens, end) : end + 1;
      if (token === ';' || (token === '{' && tokens[end] !== 'else')) return end;
    }
    return undefined;
  },
  name: (tokens, at) => (isName(tokens[at]) ? at + 1 : undefined),
  number: (tokens, at) => (isNumber(tokens[at]) ? at + 1 : undefined),
  familiar: (tokens, at) => (familiesOf(tokens[at]).length > 0 ? at + 1 : undefined),
};

const familiesOf = (token) => WORDS.FAMILIES.filter((family) => family.includes(token));

/** The first part of a kind from a place on, going round, as `{ start, tokens }`. It is empty if there is none. */
function find(kind, tokens, from) {
  for (let step = 0; step < tokens.length; step++) {
    const start = (from + step) % tokens.length;
    const end = ENDS[kind](tokens, start);
    if (end !== undefined) return { start, tokens: tokens.slice(start, end) };
  }
  return { start: 0, tokens: [] };
}

class Mutation {
  constructor(random, tokens, donor) {
    Object.assign(this, { random, tokens, donor, place: placeIn(random, tokens) });
  }

  replace(kind, make) {
    const { start, tokens } = find(kind, this.tokens, this.place);
    return this.tokens.slice(0, start).concat(make(tokens), this.tokens.slice(start + tokens.length));
  }

  /** Changes a token everywhere, which keeps types in agreement. */
  replaceAll(kind, make) {
    const [old] = find(kind, this.tokens, this.place).tokens;
    const replacement = make(old);
    return this.tokens.flatMap((token) => (token === old ? replacement : token));
  }

  nearby(kind) {
    return find(kind, this.tokens, Math.max(0, this.place - this.random.between(0, NEARBY))).tokens;
  }

  /** From the donor, with some of its names exchanged for ones that may be in scope. */
  borrowed(kind) {
    const { tokens } = find(kind, this.donor, placeIn(this.random, this.donor));
    const isForeign = (token, at) =>
      isName(token) && !/^[(<]$/.test(tokens[at + 1]) && !TYPE.test(token) && !this.tokens.includes(token);
    return tokens.flatMap((token, at) => (isForeign(token, at) ? this.nearby('expression') : token));
  }

  relative(token) {
    return this.random.pick(this.random.pick(familiesOf(token)) ?? WORDS.NUMBERS);
  }

  filled(templates, old) {
    const { random } = this;
    const name = `v${random.between(0, 99)}`;
    const fillers = new Map([
      ['$', () => old],
      ['E', () => this.nearby('expression')],
      ['N', () => tokensOf(random.pick(random.chance(0.6) ? WORDS.NUMBERS.slice(0, 8) : WORDS.NUMBERS))],
      ['T', () => random.pick(WORDS.SCALARS)],
      ['V', () => name],
    ]);
    return tokensOf(random.pick(templates)).flatMap((token) => fillers.get(token)?.() ?? token);
  }
}

export function mutateWgsl(random, tokens, donor) {
  const mutation = new Mutation(random, tokens, donor);
  const replace = (kind, make) => () => mutation.replace(kind, make);
  const operator = () => random.pick(WORDS.BINARY_OPERATORS);
  return random.choose(
    [8, replace('familiar', ([old]) => mutation.relative(old))],
    [4, () => mutation.replaceAll('familiar', (old) => mutation.relative(old))],
    [8, replace('number', () => tokensOf(random.pick(WORDS.NUMBERS)))],
    [3, replace('name', () => mutation.nearby('name'))],
    [6, replace('expression', () => mutation.nearby('expression'))],
    [2, replace('expression', () => tokensOf(random.pick(WORDS.NUMBERS)))],
    [3, replace('expression', () => mutation.borrowed('expression'))],
    [10, replace('expression', (old) => mutation.filled(WORDS.EXPRESSIONS, old))],
    [3, replace('expression', (old) => [random.pick(WORDS.UNARY_FUNCTIONS), '(', ...old, ')'])],
    [3, replace('expression', (old) => ['(', ...old, operator(), ...mutation.nearby('expression'), ')'])],
    [3, replace('statement', () => [])],
    [4, replace('statement', (old) => [...mutation.nearby('statement'), ...old])],
    [3, replace('statement', (old) => [...old, ...mutation.borrowed('statement')])],
    [14, replace('statement', (old) => mutation.filled(WORDS.STATEMENTS, old))],
    [3, replace('type', (old) => mutation.filled(WORDS.TYPES, old))],
    [3, replace('type', () => (random.chance(0.5) ? mutation.nearby('type') : mutation.borrowed('type')))],
    [2, () => tokens.concat(mutation.filled(WORDS.DECLARATIONS, []))],
    [2, () => asOverride(mutation)],
    [4, () => rearranged(random, tokens, donor)],
    [2, replace('name', ([old = '']) => misspelled(random, old))],
  );
}

/** Moves an expression to module scope, where it is evaluated at another time. */
function asOverride(mutation) {
  const { random } = mutation;
  const name = `moved${random.between(0, 999)}`;
  const declaration = [random.pick(['override', 'override', 'const', 'var<private>']), name, '='];
  const rest = mutation.replace(random.pick(['number', 'expression']), (old) => {
    declaration.push(...old, ';');
    return name;
  });
  return rest.concat(tokensOf(textOf(declaration)));
}

function misspelled(random, word) {
  const at = placeIn(random, word);
  const inherited = ['constructor', 'toString', '__proto__', 'valueOf', 'length'];
  return random.chance(0.5)
    ? random.pick(inherited)
    : word.slice(0, at) + random.pick(WORDS.ODD_TEXTS) + word.slice(at);
}
