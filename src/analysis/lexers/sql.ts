import type { Span } from '../../model/span.ts';

export interface SqlToken extends Span {
  /** `quoted` is a name in double quotes or backticks; some dialects read the former as a string. */
  kind: 'string' | 'quoted' | 'comment' | 'placeholder' | 'word' | 'symbol';
  text: string;
  /** False for a string or quoted name that the text ends inside. */
  closed: boolean;
}

function tokenPattern(string: string): RegExp {
  const kinds = [
    `(?<string>${string})`,
    '(?<quoted>"[^"]*(?:""[^"]*)*(?<quotedEnd>")?|`[^`]*(?<tickEnd>`)?)',
    String.raw`(?<comment>--[^\n]*|/\*[^]*?(?:\*/|$))`,
    String.raw`(?<placeholder>\?\d*|\$\d+|%s|%\(\w+\)s|(?<![:\w])[:@$][A-Za-z_]\w*)`,
    String.raw`(?<word>[\p{L}\p{N}_.\0]+)`,
    String.raw`(?<symbol><=|>=|<>|!=|==|\|\||::|%%|\S)`,
  ];
  return new RegExp(kinds.join('|'), 'gu');
}

const STANDARD = tokenPattern("'[^']*(?:''[^']*)*(?<stringEnd>')?");
const WITH_BACKSLASHES = tokenPattern(String.raw`'[^'\\]*(?:(?:''|\\[^])[^'\\]*)*(?<stringEnd>')?`);
const KINDS = ['string', 'quoted', 'comment', 'placeholder', 'word', 'symbol'] as const;

export function lexSql(text: string, dialect?: string): SqlToken[] {
  return Array.from(text.matchAll(dialect === 'mysql' ? WITH_BACKSLASHES : STANDARD), (match) => {
    const groups = match.groups ?? {};
    const kind = KINDS.find((name) => groups[name] !== undefined) ?? 'symbol';
    const isOpenable = kind === 'string' || kind === 'quoted';
    const closed = !isOpenable || (groups.stringEnd ?? groups.quotedEnd ?? groups.tickEnd) !== undefined;
    return { kind, text: match[0], closed, start: match.index, end: match.index + match[0].length };
  });
}

/** Whether text reads as a statement, or as a clause of one. */
export function looksLikeSql(text: string): boolean {
  return /\b(?:select\b[^]{1,2000}\bfrom|insert\s+into|update\s+\S+\s+set|delete\s+from|(?:drop|create|alter)\s+table|order\s+by|where\s+\S+\s*(?:=|like\b|in\b))/i.test(
    text,
  );
}
