import type { Span } from '../model/span.ts';
import type { SourceFile } from './source-file.ts';

export function lineStart({ text }: SourceFile, offset: number): number {
  const start = offset > 0 ? text.lastIndexOf('\n', offset - 1) + 1 : 0;
  return start === 0 && text.startsWith('\uFEFF') ? 1 : start;
}

/** Where the line's ending starts. */
export function lineEnd({ text }: SourceFile, offset: number): number {
  const newline = text.indexOf('\n', offset);
  if (newline < 0) return text.length;
  return text[newline - 1] === '\r' ? newline - 1 : newline;
}

export function indentationAt(file: SourceFile, offset: number): string {
  return /^[ \t]*/.exec(file.text.slice(lineStart(file, offset), offset))?.[0] ?? '';
}

export function startsLine(file: SourceFile, offset: number): boolean {
  return file.text.slice(lineStart(file, offset), offset).trim() === '';
}

/** Whether nothing but a separator or a comment follows on the line. */
export function endsLine(file: SourceFile, offset: number): boolean {
  return /^[\s,;]*(?:(?:#|\/\/).*)?$/.test(file.text.slice(offset, lineEnd(file, offset)));
}

/** The start of the line of a statement, or of the comments directly above it. */
export function startWithComments(file: SourceFile, statement: Span): number {
  let start = lineStart(file, statement.start);
  for (const comment of file.comments.filter(({ end }) => end <= statement.start).toReversed()) {
    const isHeader = /^#!|^#.*coding[:=]|^\/\/\s*@(?:ts-(?:no)?check|flow)/.test(
      file.text.slice(comment.start, comment.end),
    );
    if (isHeader || !/^[ \t]*\r?\n?$/.test(file.text.slice(comment.end, start)) || !startsLine(file, comment.start))
      break;
    start = lineStart(file, comment.start);
  }
  return start;
}

/** Lays out code that is written with `\n` and a tab for each level. The first line gets no indentation. */
export function laidOut(file: SourceFile, code: string, indentation = ''): string {
  const lines = code.split('\n').map((line) => line.replace(/^\t+/, (tabs) => file.indent.repeat(tabs.length)));
  return lines.map((line, index) => (index === 0 || line === '' ? line : indentation + line)).join(file.eol);
}

/** A statement's whole lines, if it has them to itself. */
export function linesOf(file: SourceFile, statement: Span): Span {
  if (!startsLine(file, statement.start) || !endsLine(file, statement.end)) return statement;
  const end = lineEnd(file, statement.end);
  return { start: lineStart(file, statement.start), end: Math.min(end + file.eol.length, file.text.length) };
}

/** The span whose removal takes one item out of a list that commas separate. */
export function withSeparator(items: readonly Span[], item: Span): Span {
  const index = items.indexOf(item);
  const [previous, next] = [items[index - 1], items[index + 1]];
  if (next) return { start: item.start, end: next.start };
  return previous ? { start: previous.end, end: item.end } : item;
}
