import type { Syntax } from '../../analysis/syntax.ts';

const NAMED: Record<string, string> = {
  n: '\n',
  r: '\r',
  t: '\t',
  s: ' ',
  e: '\u001B',
  a: '\u0007',
  b: '\b',
  f: '\f',
  v: '\v',
};
const MAX_CODE_POINT = 0x10_ff_ff;

export const ESCAPES = /\\(?:u\{[\da-fA-F]+\}|u[\da-fA-F]{4}|x[\da-fA-F]{1,2}|[0-7]{1,3}|\r\n|[^])/gu;
/** The only escapes of a literal in single quotes. */
export const PLAIN_ESCAPES = /\\[\\']/g;

export function decodeEscape(escape: string): string {
  const body = escape.slice(1);
  if (body.endsWith('\n')) return '';
  if (/^[0-7]/.test(body)) return String.fromCodePoint(Number.parseInt(body, 8));
  if (!/^[ux]./.test(body)) return NAMED[body] ?? body;
  return String.fromCodePoint(Math.min(Number.parseInt(body.replace(/[ux{}]/g, ''), 16), MAX_CODE_POINT));
}

/** How a literal reads its backslashes: as in double quotes, as in single quotes, or not at all. */
export function escapesOf(literal: Syntax): RegExp | undefined {
  const opening = literal.source.slice(literal.start, literal.start + 4);
  if (literal.type === 'regex' || /^<<[-~]?'/.test(opening)) return undefined;
  return /^(?::?'|%q)/.test(opening) ? PLAIN_ESCAPES : ESCAPES;
}

const heredocs = new WeakMap<Syntax, Map<Syntax, Syntax | undefined>>();

/** The node whose children are a literal's text and interpolations. Heredocs' bodies follow in the order of their openings. */
export function contentOf(literal: Syntax): Syntax | undefined {
  if (literal.type !== 'heredoc_beginning') return literal;
  let root = literal;
  while (root.parent) root = root.parent;
  let bodies = heredocs.get(root);
  if (!bodies) {
    const nodes = root.findAll(({ type }) => type === 'heredoc_beginning' || type === 'heredoc_body');
    const texts = nodes.filter(({ type }) => type === 'heredoc_body');
    const openings = nodes.filter(({ type }) => type === 'heredoc_beginning');
    bodies = new Map(openings.map((opening, index) => [opening, texts[index]]));
    heredocs.set(root, bodies);
  }
  return bodies.get(literal);
}

/** The text of a symbol, a key or a string with no interpolation. */
export function nameIn(node: Syntax | undefined): string | undefined {
  if (node?.type === 'simple_symbol') return node.text.slice(1);
  if (node?.type === 'hash_key_symbol') return node.text;
  const isQuoted = node?.type === 'string' || node?.type === 'delimited_symbol';
  return isQuoted && node.children.every(({ type }) => type === 'string_content')
    ? (node.first?.text ?? '')
    : undefined;
}
