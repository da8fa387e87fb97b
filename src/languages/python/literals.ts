const SIMPLE: Record<string, string> = { n: '\n', t: '\t', r: '\r', a: '\u0007', b: '\b', f: '\f', v: '\v' };

/** The letters before a string's opening quote, in lower case. */
export function prefixOf(opening: string): string {
  return opening.replace(/["']+$/, '').toLowerCase();
}

/** Matches each stretch of a literal's source that stands for something else. */
export function escapesOf(prefix: string): RegExp {
  const backslash = String.raw`\\(?:\r\n|x\w\w|u\w{4}|U\w{8}|[0-7]{1,3}|[\n\\'"ntrabfv])`;
  const forms = [
    ...(prefix.includes('r') ? [] : [backslash]),
    ...(prefix.includes('f') ? [String.raw`\{\{|\}\}`] : []),
  ];
  return new RegExp([...forms, String.raw`\r\n`].join('|'), 'g');
}

export function decodeEscape(escape: string): string {
  if (escape === '\r\n') return '\n';
  const body = escape.slice(1);
  if (!escape.startsWith('\\')) return body;
  if (body.endsWith('\n')) return '';
  const code = /^[xuU]/.test(body) ? Number.parseInt(body.slice(1), 16) : Number.parseInt(body, 8);
  return code <= 0x10ffff ? String.fromCodePoint(code) : (SIMPLE[body] ?? body);
}

export function decodeLiteral(source: string, prefix: string): string {
  return /[\\{}\r]/.test(source) ? source.replace(escapesOf(prefix), decodeEscape) : source;
}
