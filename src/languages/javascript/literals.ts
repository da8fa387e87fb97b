const SIMPLE: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f', v: '\v', '0': '\0' };

/** Matches each stretch of a literal's source that stands for something else. */
export const ESCAPES = /\\(?:\r\n|x\w\w|u\{\w+\}|u\w{4}|[^])|\r\n/g;

export function decodeEscape(escape: string): string {
  if (escape === '\r\n') return '\n';
  const body = escape.slice(1);
  if (body.endsWith('\n')) return '';
  const code = body.length > 1 ? Number.parseInt(body.replace(/[xu{}]/g, ''), 16) : Number.NaN;
  return code <= 0x10ffff ? String.fromCodePoint(code) : (SIMPLE[body] ?? body);
}

export function decodeLiteral(source: string): string {
  return /[\\\r]/.test(source) ? source.replace(ESCAPES, decodeEscape) : source;
}
