import { diffArrays } from 'diff';
import { partitionPoint } from '../model/partition-point.ts';
import type { Span } from '../model/span.ts';

/** A stretch of text that a change left as it was. */
export interface Kept extends Span {
  /** How far it moved. */
  shift: number;
}

/** How one text became another. */
export interface Alignment {
  before: string;
  after: string;
  /** The unchanged lines, in order. */
  lines: Kept[];
  /** Those, and the unchanged words and marks of the other lines. */
  tokens: Kept[];
}

// Neither takes in white space at its ends, so indentation and line ends never count as changes.
const LINE = /\S(?:.*\S)?/g;
const TOKEN = /[\p{L}\p{N}_$]+|\S/gu;

/** A diff costs the square of its length. Longer ones are split in two, which keeps the whole linear. */
const LONGEST_DIFF = 1000;

export function align(before: string, after: string): Alignment {
  // A lone bracket is like any other, so it could pin the end of a function to the end of a new guard.
  const linesOf = (text: string) => cut(text, LINE, 0, text.length).filter((line) => !/^[)\]};,]+$/.test(line.text));
  const lines = common(linesOf(before), linesOf(after));
  const tokens: Kept[] = [];
  let previous: Kept = { start: 0, end: 0, shift: 0 };
  for (const line of [...lines, { start: before.length, end: before.length, shift: after.length - before.length }]) {
    const removed = cut(before, TOKEN, previous.end, line.start);
    const added = cut(after, TOKEN, previous.end + previous.shift, line.start + line.shift);
    for (const token of common(removed, added)) tokens.push(token);
    tokens.push(line);
    previous = line;
  }
  return { before, after, lines, tokens };
}

interface Piece {
  text: string;
  start: number;
}

function cut(text: string, pattern: RegExp, start: number, end: number): Piece[] {
  return [...text.slice(start, end).matchAll(pattern)].map((match) => ({ text: match[0], start: start + match.index }));
}

function common(before: readonly Piece[], after: readonly Piece[]): Kept[] {
  if (before.length === 0 || after.length === 0) return [];
  const texts = (pieces: readonly Piece[]) => pieces.map(({ text }) => text);
  const changes = diffArrays(texts(before), texts(after), { maxEditLength: LONGEST_DIFF });
  if (!changes) {
    const [middleBefore, middleAfter] = splitPoint(before, after);
    return [
      ...common(before.slice(0, middleBefore), after.slice(0, middleAfter)),
      ...common(before.slice(middleBefore), after.slice(middleAfter)),
    ];
  }

  const kept: Kept[] = [];
  let inBefore = 0;
  let inAfter = 0;
  for (const { added, removed, count } of changes) {
    for (let step = 0; step < count; step++) {
      const old = added ? undefined : before[inBefore++];
      const now = removed ? undefined : after[inAfter++];
      if (old && now) kept.push({ start: old.start, end: old.start + old.text.length, shift: now.start - old.start });
    }
  }
  return kept;
}

/** The median of the pieces that occur once on each side, which are almost surely the same piece; else the middle. */
function splitPoint(before: readonly Piece[], after: readonly Piece[]): [number, number] {
  const inAfter = uniquePieces(after);
  const anchors = [...uniquePieces(before)].flatMap(([text, index]): [number, number][] => {
    const other = inAfter.get(text);
    return other && index ? [[index, other]] : [];
  });
  return anchors[anchors.length >> 1] ?? [before.length >> 1, after.length >> 1];
}

function uniquePieces(pieces: readonly Piece[]): Map<string, number | undefined> {
  const indexes = new Map<string, number | undefined>();
  for (const [index, { text }] of pieces.entries()) indexes.set(text, indexes.has(text) ? undefined : index);
  return indexes;
}

/** The parts of a span that the change left, in the offsets of the text before. */
export function survivors(kept: readonly Kept[], span: Span): Kept[] {
  const first = partitionPoint(kept, ({ end }) => end <= span.start);
  const last = partitionPoint(kept, ({ start }) => start < span.end);
  return kept
    .slice(first, last)
    .map(({ start, end, shift }) => ({ start: Math.max(start, span.start), end: Math.min(end, span.end), shift }));
}

/** Where a span is now. An end that lay in changed text moves out to take in all that replaced it. */
export function mapSpan({ after }: Alignment, kept: readonly Kept[], span: Span): Span {
  const left = kept[partitionPoint(kept, ({ start }) => start <= span.start) - 1];
  const right = kept[partitionPoint(kept, ({ end }) => end < span.end)];
  return {
    start: left ? Math.min(span.start, left.end) + left.shift : 0,
    end: right ? Math.max(span.end, right.start) + right.shift : after.length,
  };
}
