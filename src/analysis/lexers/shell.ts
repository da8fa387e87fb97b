import type { Span } from '../../model/span.ts';

/** A run of a word's characters under one kind of quoting. The span leaves the quotes out. */
export interface ShellSegment extends Span {
  quote: '' | "'" | '"';
  /** With escapes resolved. */
  text: string;
}

export interface ShellWord extends Span {
  kind: 'word';
  segments: ShellSegment[];
  /** The shell would change it: a variable, substitution, glob, brace list, tilde or comment. */
  expands: boolean;
}

export interface ShellOperator extends Span {
  kind: 'operator';
  text: string;
}

export interface ShellLine {
  tokens: (ShellWord | ShellOperator)[];
  /** It has an open quote, a here-document or a substitution, so the quoting of its words is not certain. */
  obscure: boolean;
}

const OPERATOR = /\d*(?:<<-?|>>|[<>]&?)|&&|\|\||[|&;()\n]/y;
const SEGMENT = /'([^']*)('?)|"([^"\\]*(?:\\[^][^"\\]*)*)("?)|((?:[^ \t\n'"|&;()<>\\]|\\[^]?)+)/y;
const BLANK = /(?:[ \t]|\\\n)+/y;

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

function hasBraceList(text: string): boolean {
  const open = text.indexOf('{');
  return open >= 0 && /,|\.\./.test(text.slice(open, text.lastIndexOf('}') + 1));
}

function readWord(text: string, start: number, line: ShellLine): ShellWord {
  const word: ShellWord = { kind: 'word', start, end: start, segments: [], expands: /[~#]/.test(text.charAt(start)) };
  for (let match = matchAt(SEGMENT, text, start); match; match = matchAt(SEGMENT, text, word.end)) {
    const [whole, single, singleEnd, double, doubleEnd, bare = ''] = match;
    const inner = single ?? double ?? bare;
    const from = word.end + (bare ? 0 : 1);
    const span = { start: from, end: from + inner.length };
    const active = single === undefined ? inner.replace(/\\[^]/g, '') : '';
    if (single !== undefined) word.segments.push({ ...span, quote: "'", text: single });
    else if (double === undefined)
      word.segments.push({ ...span, quote: '', text: bare.replace(/\\(?:\n|([^]))/g, '$1') });
    else word.segments.push({ ...span, quote: '"', text: double.replace(/\\(?:\n|([$`"\\]))/g, '$1') });
    word.expands ||= bare ? /[$`*?[]/.test(active) || hasBraceList(active) : /[$`]/.test(active);
    line.obscure ||= singleEnd === '' || doubleEnd === '' || /`|\$[({]/.test(active) || bare.endsWith('$');
    word.end += whole.length;
  }
  return word;
}

/** Splits a POSIX shell command into words and operators. */
export function lexShell(text: string): ShellLine {
  const line: ShellLine = { tokens: [], obscure: false };
  let offset = 0;
  while (offset < text.length) {
    const blank = matchAt(BLANK, text, offset);
    if (blank) {
      offset += blank[0].length;
      continue;
    }
    const operator = matchAt(OPERATOR, text, offset)?.[0];
    const token: ShellWord | ShellOperator = operator
      ? { kind: 'operator', text: operator, start: offset, end: offset + operator.length }
      : readWord(text, offset, line);
    line.obscure ||= operator?.includes('<<') === true;
    line.tokens.push(token);
    offset = token.end;
  }
  return line;
}

export function segmentAt(line: ShellLine, offset: number): { word: ShellWord; segment: ShellSegment } | undefined {
  for (const word of line.tokens) {
    if (word.kind !== 'word') continue;
    const segment = word.segments.find(({ start, end }) => start <= offset && offset < end);
    if (segment) return { word, segment };
  }
  return undefined;
}
