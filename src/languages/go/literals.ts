import type { Syntax } from '../../analysis/syntax.ts';

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const ESCAPE = /\\(?:([0-7]{3})|(x\w{2}|u\w{4}|U000\w{5})|([^]))/g;

/** The text of a string or rune literal. */
export function stringValue({ text }: Syntax): string {
  const body = text.slice(1, -1);
  if (text.startsWith('`')) return body.replaceAll('\r', '');
  return body.replace(ESCAPE, (_, octal?: string, hex?: string, letter: string = '') => {
    if (octal) return String.fromCodePoint(Number.parseInt(octal, 8));
    return hex ? String.fromCodePoint(Number.parseInt(hex.slice(1), 16) || 0) : (ESCAPES[letter] ?? letter);
  });
}

export function numberValue({ text }: Syntax): number {
  return Number(text.replaceAll('_', '').replace(/^0(?=\d+$)/, '0o'));
}
