import type { Syntax } from '../../analysis/syntax.ts';
import type { Span } from '../../model/span.ts';

const ESCAPES: Record<string, string> = {
  0: '\0',
  a: '\u0007',
  b: '\b',
  e: '\u001B',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

export type Quoting = 'regular' | 'verbatim' | 'raw';

export interface StringLiteral {
  quoting: Quoting;
  /** How many `$` it starts with. */
  dollars: number;
  /** Literal text, and the `interpolation` nodes between. */
  parts: ((Span & { value: string }) | Syntax)[];
}

export const ESCAPE = /\\(?:u\w{4}|U\w{8}|x[\da-fA-F]{1,4}|[^])/g;

export function unescaped(text: string): string {
  return text.replace(ESCAPE, (escape) => {
    if (escape.length === 2) return ESCAPES[escape.charAt(1)] ?? escape.charAt(1);
    const code = Number.parseInt(escape.slice(2), 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : escape;
  });
}

/** Reads a literal of any kind: a character, or a regular, verbatim or raw string, interpolated or not. */
export function readLiteral(node: Syntax): StringLiteral {
  const { text, source } = node;
  const prefix = /^[$@]*/.exec(text)?.[0] ?? '';
  const fence = prefix.includes('@') ? undefined : /^\$*("{3,})/.exec(text)?.[1];
  const quoting = fence ? 'raw' : prefix.includes('@') ? 'verbatim' : 'regular';
  const dollars = prefix.replace('@', '').length;
  let start = node.start + prefix.length + (fence?.length ?? 1);
  let end = node.end - (fence?.length ?? 1) - (/"u8$/i.test(text) ? 2 : 0);

  // A raw string of several lines loses its first and last line, and the last line's indentation from the others.
  const opening = fence ? /^[ \t]*\r?\n/.exec(source.slice(start, end))?.[0] : undefined;
  const indent = opening ? source.slice(source.lastIndexOf('\n', end) + 1, end) : '';
  if (opening) {
    end = source.lastIndexOf('\n', end) - Number(source.slice(0, end).endsWith(`\r\n${indent}`));
    start = Math.min(end, start + opening.length + indent.length);
  }

  const decode = (written: string) => {
    if (fence) return written.replaceAll(`\n${indent}`, '\n');
    const unbraced = dollars > 0 ? written.replace(/([{}])\1/g, '$1') : written;
    return quoting === 'verbatim' ? unbraced.replaceAll('""', '"') : unescaped(unbraced);
  };
  const parts: StringLiteral['parts'] = [];
  const addText = (until: number) => {
    if (start < until) parts.push({ start, end: until, value: decode(source.slice(start, until)) });
  };
  for (const hole of node.all.filter(({ type }) => type === 'interpolation')) {
    addText(hole.start);
    parts.push(hole);
    start = hole.end;
  }
  addText(end);
  return { quoting, dollars, parts };
}

/** The expression between an interpolation's braces. */
export function interpolated(hole: Syntax): Syntax | undefined {
  return hole.all.find(({ type }) => type !== 'interpolation_brace');
}
