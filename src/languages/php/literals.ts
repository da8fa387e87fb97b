const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', v: '\v', e: '\u001B', f: '\f' };
export const ESCAPE = /\\(?:([nrtvef\\$"`])|([0-7]{1,3})|x([\dA-Fa-f]{1,2})|u\{([\dA-Fa-f]{1,5})\})/g;

/** The text of a stretch of a string that interpolates. `quote` is empty in a heredoc. */
export function decodeInterpolated(source: string, quote: string): string {
  return source.replace(ESCAPE, (whole, letter?: string, octal?: string, byte?: string, point?: string) => {
    if (letter === '"' || letter === '`') return letter === quote ? letter : whole;
    if (letter) return ESCAPES[letter] ?? letter;
    return String.fromCodePoint(octal ? Number.parseInt(octal, 8) : Number.parseInt(byte ?? point ?? '0', 16));
  });
}

export function decodeSingleQuoted(literal: string): string {
  return literal.slice(literal.indexOf("'") + 1, -1).replace(/\\([\\'])/g, '$1');
}

export function decodeNumber(literal: string): number {
  const digits = literal.replaceAll('_', '');
  return /^0[0-7]+$/.test(digits) ? Number.parseInt(digits, 8) : Number(digits);
}
