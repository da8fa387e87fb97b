const ESCAPES: Record<string, string> = { b: '\b', t: '\t', n: '\n', f: '\f', r: '\r', s: ' ', '\n': '' };

/** Resolves the escapes of a string, a character or a value in a properties file. */
export function unescaped(text: string): string {
  return text.replace(/\\(?:u+([\da-fA-F]{4})|([0-3]?[0-7]{1,2})|([^]))/g, (_, hex = '', octal = '', other = '') => {
    if (other) return ESCAPES[String(other)] ?? String(other);
    return String.fromCharCode(hex ? Number.parseInt(String(hex), 16) : Number.parseInt(String(octal), 8));
  });
}

/** A text block loses its first line break, its common indentation and the blanks that end its lines. */
function textBlockContent(literal: string): string {
  const lines = literal.slice(3, -3).split(/\r?\n/).slice(1);
  const indentation = lines
    .filter((line, index) => line.trim() !== '' || index === lines.length - 1)
    .reduce((least, line) => Math.min(least, line.length - line.trimStart().length), Number.POSITIVE_INFINITY);
  return lines.map((line) => line.slice(indentation).trimEnd()).join('\n');
}

/** The value of a string, text block or character, given as it is written. */
export function decodeLiteral(literal: string): string {
  return unescaped(literal.startsWith('"""') ? textBlockContent(literal) : literal.slice(1, -1));
}

export function decodeInteger(literal: string): number {
  return Number(literal.replace(/_|[lL]$/g, '').replace(/^0(?=\d)/, '0o'));
}
