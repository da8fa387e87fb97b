import type { Syntax } from '../../analysis/syntax.ts';

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
export const ESCAPE = /\\(?:([0-7]{3})|(x\w{2}|u\w{4}|U000\w{5})|([^]))/g;

export function unescaped(source: string): string {
  return source.replace(ESCAPE, (_, octal?: string, hex?: string, letter: string = '') => {
    if (octal) return String.fromCodePoint(Number.parseInt(octal, 8));
    return hex ? String.fromCodePoint(Number.parseInt(hex.slice(1), 16) || 0) : (ESCAPES[letter] ?? letter);
  });
}

/** The text of a string or rune literal. */
export function stringValue({ text }: Syntax): string {
  const body = text.slice(1, -1);
  return text.startsWith('`') ? body.replaceAll('\r', '') : unescaped(body);
}

export function numberValue({ text }: Syntax): number {
  return Number(text.replaceAll('_', '').replace(/^0(?=\d+$)/, '0o'));
}
